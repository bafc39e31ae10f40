// Package proxy forwards TCP connections on loopback, and breaks them on demand.
package proxy

import (
	"io"
	"net"
	"net/netip"
	"sync"

	"github.com/weir-autoscaler/weir/test/internal/process"
)

// Proxy stands in front of one server. Its methods are safe for concurrent use.
type Proxy struct {
	address string

	mu       sync.Mutex
	target   string
	listener net.Listener // nil while refusing
	hanging  bool
	clients  map[net.Conn]struct{}
	accepted int
}

// Start forwards a free port to target, a host and port.
func Start(target string) (*Proxy, error) {
	p := &Proxy{address: process.FreeAddress(), target: target, clients: map[net.Conn]struct{}{}}
	return p, p.Forward()
}

// Address is where clients connect. It stays the same through every fault.
func (p *Proxy) Address() string { return p.address }

// Hang swallows all traffic: connections stay open, new ones are accepted, and none is answered.
func (p *Proxy) Hang() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.hanging = true
}

// Refuse closes the port and every connection, as a killed server does. It also ends the proxy.
func (p *Proxy) Refuse() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.listener != nil {
		p.listener.Close()
		p.listener = nil
	}
	p.cut()
}

// Cut closes every open connection once. New ones are served as before.
func (p *Proxy) Cut() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.cut()
}

// Forward ends Hang and Refuse. Connections that hung have lost bytes, so it closes them.
func (p *Proxy) Forward() error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.hanging {
		p.hanging = false
		p.cut()
	}
	if p.listener != nil {
		return nil
	}
	listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(netip.MustParseAddrPort(p.address)))
	if err != nil {
		return err
	}
	p.listener = listener
	go p.accept(listener)
	return nil
}

// Retarget closes every connection and sends new ones to another server. It returns the one before.
func (p *Proxy) Retarget(target string) (old string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	old, p.target = p.target, target
	p.cut()
	return old
}

// Connections counts the connections open now, and all that were ever accepted.
func (p *Proxy) Connections() (open, accepted int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return len(p.clients), p.accepted
}

func (p *Proxy) cut() {
	for client := range p.clients {
		client.Close()
	}
	clear(p.clients)
}

func (p *Proxy) accept(listener net.Listener) {
	for {
		client, err := listener.Accept()
		if err != nil {
			return
		}
		p.mu.Lock()
		if p.listener == listener {
			p.clients[client] = struct{}{}
			p.accepted++
			go p.serve(client, p.target)
		} else {
			client.Close() // Refuse came between the accept and the lock.
		}
		p.mu.Unlock()
	}
}

func (p *Proxy) serve(client net.Conn, target string) {
	defer func() {
		client.Close()
		p.mu.Lock()
		defer p.mu.Unlock()
		delete(p.clients, client)
	}()
	server, err := net.Dial("tcp", target) //nolint:noctx // Loopback answers or refuses at once.
	if err != nil {
		return
	}
	defer server.Close()
	go func() {
		_, _ = io.Copy(valve{p, client}, server)
		if !p.hangs() {
			client.Close()
		}
	}()
	_, _ = io.Copy(valve{p, server}, client)
}

func (p *Proxy) hangs() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.hanging
}

// valve drops what is written to it while the proxy hangs.
type valve struct {
	proxy *Proxy
	to    io.Writer
}

func (v valve) Write(data []byte) (int, error) {
	if v.proxy.hangs() {
		return len(data), nil
	}
	return v.to.Write(data)
}
