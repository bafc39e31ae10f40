package node

import (
	"errors"
	"net/netip"
	"sync"

	"github.com/weir-autoscaler/weir/test/internal/process"
)

// A node claims block N against the other nodes on this machine by claiming port claimPort-N.
const claimPort = 11999

// addresses hands out 127.1.0.0/16, a /24 at a time, and no address twice.
type addresses struct {
	mu          sync.Mutex
	block, host byte
}

func (a *addresses) next() (netip.Addr, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.host == 0 || a.host == 254 {
		if err := a.claimBlock(); err != nil {
			return netip.Addr{}, err
		}
	}
	a.host++
	return netip.AddrFrom4([4]byte{127, 1, a.block, a.host}), nil
}

func (a *addresses) claimBlock() error {
	for block := range 256 {
		if process.Claim(netip.MustParseAddrPort(process.Address(claimPort - block))) {
			a.block, a.host = byte(block), 0
			return nil
		}
	}
	return errors.New("127.1.0.0/16 is used up")
}
