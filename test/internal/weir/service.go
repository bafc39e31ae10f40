package weir

import (
	"context"
	"io"
	"net"
	"slices"
	"sync"

	"github.com/weir-autoscaler/weir/test/internal/process"
)

// Service stands in for kube-proxy: new connections go to its endpoints in turn, and a connection
// outlives the removal of its endpoint.
type Service struct {
	Port int

	listener  net.Listener
	mu        sync.Mutex
	endpoints []*Server
}

func startService(ctx context.Context) (*Service, error) {
	s := &Service{Port: process.FreePort()}
	var err error
	if s.listener, err = new(net.ListenConfig).Listen(ctx, "tcp", process.Address(s.Port)); err != nil {
		return nil, err
	}
	go func() {
		for {
			conn, err := s.listener.Accept()
			if err != nil {
				return
			}
			go s.forward(conn)
		}
	}()
	return s, nil
}

// Add sends a replica its share of new connections, whenever it runs.
func (s *Service) Add(replica *Server) {
	s.Remove(replica)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endpoints = append(s.endpoints, replica)
}

// Remove is what happens to a Pod that terminates or is no longer ready.
func (s *Service) Remove(replica *Server) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.endpoints = slices.DeleteFunc(s.endpoints, func(endpoint *Server) bool { return endpoint == replica })
}

// Close refuses new connections.
func (s *Service) Close() { s.listener.Close() }

func (s *Service) next() *Server {
	s.mu.Lock()
	defer s.mu.Unlock()
	for range s.endpoints {
		first := s.endpoints[0]
		s.endpoints = append(s.endpoints[1:], first)
		if first.Running() {
			return first
		}
	}
	return nil
}

func (s *Service) forward(client net.Conn) {
	defer client.Close()
	endpoint := s.next()
	if endpoint == nil {
		return
	}
	server, err := net.Dial("tcp", process.Address(endpoint.Port)) //nolint:noctx // Loopback answers or refuses at once.
	if err != nil {
		return
	}
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, client)
	}()
	_, _ = io.Copy(client, server)
}
