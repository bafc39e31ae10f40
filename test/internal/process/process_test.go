package process

import (
	"context"
	"errors"
	"net/netip"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// shell returns a script that is ready once it has printed "up" one more time.
func shell(t *testing.T, script string) *Process {
	t.Helper()
	p := &Process{Path: "sh", Args: []string{"-c", script}, Log: filepath.Join(t.TempDir(), "log")}
	runs := 0
	p.Ready = func(context.Context) error {
		if strings.Count(p.Output(), "up\n") == runs {
			return errors.New("not up")
		}
		runs++
		return nil
	}
	t.Cleanup(p.Kill)
	return p
}

func TestAProgramThatEndsEarlyIsReportedWithItsLog(t *testing.T) {
	err := shell(t, "echo bad flag >&2; exit 3").Start(t.Context())
	assert.ErrorContains(t, err, "exit status 3")
	assert.ErrorContains(t, err, "bad flag")
}

func TestStopReachesAPausedProgramAndKillGivesNoWarning(t *testing.T) {
	p := shell(t, `trap "echo stopping; exit" TERM; echo up; while sleep 0.05; do :; done`)
	require.NoError(t, p.Start(t.Context()))
	require.ErrorContains(t, p.Start(t.Context()), "already running")
	p.Pause()
	p.Stop()
	assert.False(t, p.Running())

	require.NoError(t, p.Start(t.Context()))
	p.Kill()
	assert.Equal(t, "up\nstopping\nup\n", p.Output())
}

func TestAFreePortIsClaimedOnce(t *testing.T) {
	assert.False(t, Claim(netip.MustParseAddrPort(FreeAddress())))
}
