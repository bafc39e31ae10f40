package process

import (
	"net"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// The test runs itself as the parent, which runs itself as the child, which holds a port.
func TestAChildDiesWithItsKilledParent(t *testing.T) {
	address, dir := os.Getenv("HOLD_ADDRESS"), os.Getenv("HOLD_LOGS")
	start := func(role string) *Process {
		p := &Process{
			Path:  os.Args[0],
			Args:  []string{"-test.run=" + t.Name()},
			Env:   []string{"HOLD_ROLE=" + role, "HOLD_ADDRESS=" + address, "HOLD_LOGS=" + dir},
			Log:   filepath.Join(dir, role),
			Ready: Listening(address),
		}
		require.NoError(t, p.Start(t.Context()))
		return p
	}
	switch os.Getenv("HOLD_ROLE") {
	case "child":
		listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
		require.NoError(t, err)
		defer listener.Close()
		time.Sleep(2 * time.Minute)
	case "parent":
		<-start("child").Exited()
	default:
		address, dir = FreeAddress(), t.TempDir()
		start("parent").Kill()
		require.Eventually(t, func() bool { return Listening(address)(t.Context()) != nil }, time.Minute, 10*time.Millisecond)
	}
}
