package frontproxy

import (
	"crypto/tls"
	"crypto/x509"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apiserver/pkg/authentication/authenticator"
	"k8s.io/apiserver/pkg/authentication/authenticatorfactory"
	"k8s.io/apiserver/pkg/authentication/request/headerrequest"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/apiserver/pkg/authorization/authorizer"
	"k8s.io/apiserver/pkg/authorization/authorizerfactory"
	"k8s.io/apiserver/pkg/server/dynamiccertificates"
	certutil "k8s.io/client-go/util/cert"
)

// authority is a CA bundle that the test can replace.
type authority struct {
	dynamiccertificates.CAContentProvider
	roots *x509.CertPool
}

func (a *authority) VerifyOptions() (x509.VerifyOptions, bool) {
	return x509.VerifyOptions{Roots: a.roots, KeyUsages: []x509.ExtKeyUsage{x509.ExtKeyUsageAny}}, true
}

// issue returns the certificates of one connection, and a bundle that trusts them.
func issue(t *testing.T) ([]*x509.Certificate, *x509.CertPool) {
	bundle, _, err := certutil.GenerateSelfSignedCertKey("proxy", nil, nil)
	require.NoError(t, err)
	chain, err := certutil.ParseCertsPEM(bundle)
	require.NoError(t, err)
	roots := x509.NewCertPool()
	roots.AddCert(chain[1])
	return chain[:1], roots
}

func TestRememberedProxyIsStillCheckedOnEveryRequest(t *testing.T) {
	proxy, roots := issue(t)
	stranger, otherRoots := issue(t)
	ca, allowed := &authority{roots: roots}, proxy[0].Subject.CommonName
	none := headerrequest.StaticStringSlice(nil)
	a := NewAuthenticator(&authenticatorfactory.RequestHeaderConfig{
		CAContentProvider:  ca,
		AllowedClientNames: headerrequest.StringSliceProviderFunc(func() []string { return []string{allowed} }),
		UsernameHeaders:    headerrequest.StaticStringSlice{"X-Remote-User"}, UIDHeaders: none, GroupHeaders: none, ExtraHeaderPrefixes: none,
	}, authenticator.RequestFunc(func(*http.Request) (*authenticator.Response, bool, error) { return nil, false, nil }))
	who := func(connection []*x509.Certificate, claimed string) string {
		request := &http.Request{TLS: &tls.ConnectionState{PeerCertificates: connection}, Header: http.Header{"X-Remote-User": {claimed}}}
		response, ok, err := a.AuthenticateRequest(request)
		require.NoError(t, err)
		if !ok {
			return ""
		}
		assert.Contains(t, response.User.GetGroups(), user.AllAuthenticated)
		return response.User.GetName()
	}

	assert.Equal(t, "hpa", who(proxy, "hpa"))
	assert.Equal(t, "viewer", who(proxy, "viewer"), "the user is never remembered")
	assert.Empty(t, who(proxy, ""))
	assert.Empty(t, who(nil, "hpa"))
	allowed = stranger[0].Subject.CommonName
	assert.Empty(t, who(stranger, "hpa"), "signed by another CA")

	allowed = "someone-else"
	assert.Empty(t, who(proxy, "hpa"), "its name is no longer allowed")
	allowed = proxy[0].Subject.CommonName

	a.now = func() time.Time { return proxy[0].NotAfter.Add(time.Second) }
	assert.Empty(t, who(proxy, "hpa"), "expired")
	a.now = time.Now
	assert.Equal(t, "hpa", who(proxy, "hpa"))

	ca.roots = otherRoots
	assert.Empty(t, who(proxy, "hpa"), "its CA was replaced")
}

func TestOnlyProxiedUsersReachTheLongCache(t *testing.T) {
	a := Authorizer{Authorizer: authorizerfactory.NewAlwaysDenyAuthorizer(), Proxied: authorizerfactory.NewAlwaysAllowAuthorizer()}
	allowed := func(who user.Info) bool {
		decision, _, err := a.Authorize(t.Context(), authorizer.AttributesRecord{User: who})
		require.NoError(t, err)
		return decision == authorizer.DecisionAllow
	}
	hpa := &user.DefaultInfo{Name: "hpa"}
	assert.True(t, allowed(proxiedUser{hpa}))
	assert.False(t, allowed(hpa))
}
