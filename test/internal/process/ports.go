package process

import (
	"math/rand/v2"
	"net"
	"net/netip"
	"strconv"
	"sync"
)

// Ports come from below the kernel's ephemeral range, so that no outgoing connection takes one
// while its server is down for a restart.
const (
	firstPort = 12000
	lastPort  = 32000
)

var claims struct {
	sync.Mutex
	held []*net.UDPConn
}

// Claim reports whether address was unclaimed, and keeps it until this process ends. The claim is
// a UDP socket: other local clusters on the machine see it, and it leaves the TCP port free.
func Claim(address netip.AddrPort) bool {
	conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(address))
	if err != nil {
		return false
	}
	claims.Lock()
	defer claims.Unlock()
	claims.held = append(claims.held, conn)
	return true
}

// FreePort claims a free TCP port on 127.0.0.1.
func FreePort() int {
	for range lastPort - firstPort {
		port := firstPort + rand.IntN(lastPort-firstPort)
		address := netip.MustParseAddrPort(Address(port))
		if !Claim(address) {
			continue
		}
		if listener, err := net.ListenTCP("tcp", net.TCPAddrFromAddrPort(address)); err == nil {
			listener.Close()
			return port
		}
	}
	panic("no free port on 127.0.0.1")
}

// FreeAddress is the Address of a FreePort.
func FreeAddress() string { return Address(FreePort()) }

// Address is port on 127.0.0.1.
func Address(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }
