package netguard

import (
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDefaultRule(t *testing.T) {
	for text, allowed := range map[string]bool{
		"10.0.0.1": true, "192.168.1.1": true, "203.0.113.9": true, "fd12::1": true, "2001:db8::1": true, "64:ff9b::a00:1": true,
		"127.0.0.1": false, "127.255.0.3": false, "::1": false, "::ffff:127.0.0.1": false,
		"0.0.0.0": false, "0.1.2.3": false, "::": false, "224.0.0.1": false,
		"169.254.169.254": false, "::ffff:169.254.169.254": false, "64:ff9b::a9fe:a9fe": false, "fe80::1%eth0": false,
		"fd00:ec2::254": false, "100.100.100.200": false,
	} {
		assert.Equal(t, allowed, Guard{}.Check(netip.MustParseAddr(text)) == nil, text)
	}
}

func TestAllowListReplacesTheRule(t *testing.T) {
	guard := Guard{Allow: []netip.Prefix{netip.MustParsePrefix("127.1.0.0/16")}}
	assert.NoError(t, guard.Check(netip.MustParseAddr("127.1.2.3")))
	assert.NoError(t, guard.Check(netip.MustParseAddr("::ffff:127.1.2.3")))
	assert.ErrorContains(t, guard.Check(netip.MustParseAddr("10.0.0.1")), "--allow-networks")
}

func TestDialerChecksTheResolvedAddress(t *testing.T) {
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	address := strings.Replace(server.Listener.Addr().String(), "127.0.0.1", "localhost", 1)

	_, err := Guard{}.Dialer().DialContext(t.Context(), "tcp4", address)
	assert.ErrorAs(t, err, new(*ForbiddenError))

	conn, err := Guard{Allow: []netip.Prefix{netip.MustParsePrefix("127.0.0.0/8")}}.Dialer().DialContext(t.Context(), "tcp4", address)
	require.NoError(t, err)
	assert.NoError(t, conn.Close())
}
