package proxy

import (
	"io"
	"net"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// start returns a proxy in front of an echo server.
func start(t *testing.T) *Proxy {
	t.Helper()
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { listener.Close() })
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go func(conn net.Conn) {
				defer conn.Close()
				_, _ = io.Copy(conn, conn)
			}(conn)
		}
	}()
	p, err := Start(listener.Addr().String())
	require.NoError(t, err)
	t.Cleanup(p.Refuse)
	return p
}

func dial(t *testing.T, p *Proxy) net.Conn {
	t.Helper()
	conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", p.Address())
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	return conn
}

func echo(conn net.Conn, limit time.Duration) error {
	if err := conn.SetDeadline(time.Now().Add(limit)); err != nil {
		return err
	}
	if _, err := conn.Write([]byte{1}); err != nil {
		return err
	}
	_, err := conn.Read(make([]byte, 1))
	return err
}

func requireClosed(t *testing.T, conn net.Conn) {
	t.Helper()
	err := echo(conn, time.Minute)
	require.Error(t, err)
	require.NotErrorIs(t, err, os.ErrDeadlineExceeded)
}

func TestHangAnswersNeitherOldNorNewConnections(t *testing.T) {
	p := start(t)
	old := dial(t, p)
	require.NoError(t, echo(old, time.Minute))

	p.Hang()
	assert.ErrorIs(t, echo(old, 50*time.Millisecond), os.ErrDeadlineExceeded)
	assert.ErrorIs(t, echo(dial(t, p), 50*time.Millisecond), os.ErrDeadlineExceeded)

	require.NoError(t, p.Forward())
	requireClosed(t, old)
	assert.NoError(t, echo(dial(t, p), time.Minute))
}

func TestRefuseClosesThePortUntilForward(t *testing.T) {
	p := start(t)
	old := dial(t, p)
	require.NoError(t, echo(old, time.Minute))

	p.Refuse()
	requireClosed(t, old)
	_, err := new(net.Dialer).DialContext(t.Context(), "tcp", p.Address())
	assert.ErrorIs(t, err, syscall.ECONNREFUSED)

	require.NoError(t, p.Forward())
	assert.NoError(t, echo(dial(t, p), time.Minute))
}

func TestCutClosesOnlyWhatIsOpen(t *testing.T) {
	p := start(t)
	old := dial(t, p)
	require.NoError(t, echo(old, time.Minute))

	p.Cut()
	requireClosed(t, old)
	require.NoError(t, echo(dial(t, p), time.Minute))
	open, accepted := p.Connections()
	assert.Equal(t, []int{1, 2}, []int{open, accepted})
}
