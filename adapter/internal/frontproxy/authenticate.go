// Package frontproxy makes requests that come through kube-apiserver cheap to
// admit, without admitting any that the stock checks would refuse.
package frontproxy

import (
	"crypto/x509"
	"net/http"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apiserver/pkg/authentication/authenticator"
	"k8s.io/apiserver/pkg/authentication/authenticatorfactory"
	"k8s.io/apiserver/pkg/authentication/group"
	"k8s.io/apiserver/pkg/authentication/request/headerrequest"
	"k8s.io/apiserver/pkg/authentication/user"
	"k8s.io/utils/lru"
)

// A cluster has one certificate for each kube-apiserver, and each connection parses its own copy.
const rememberedConnections = 256

// proxiedUser is a user whom kube-apiserver authorised for this very request.
type proxiedUser struct{ user.Info }

// Authenticator verifies the front proxy's certificate once for each
// connection, where the stock one checks its signature on every request.
// Expiry, the allowed names and the current CA are still checked every time.
type Authenticator struct {
	config  *authenticatorfactory.RequestHeaderConfig
	headers authenticator.Request
	stock   authenticator.Request
	now     func() time.Time
	trust   atomic.Pointer[trust]
}

// trust remembers, for one CA bundle, until when each certificate is valid.
type trust struct {
	roots *x509.CertPool
	until *lru.Cache
}

// NewAuthenticator hands whatever is not a valid proxied request to stock.
func NewAuthenticator(config *authenticatorfactory.RequestHeaderConfig, stock authenticator.Request) *Authenticator {
	headers := headerrequest.NewDynamic(config.UsernameHeaders, config.UIDHeaders, config.GroupHeaders, config.ExtraHeaderPrefixes)
	return &Authenticator{config: config, headers: group.NewAuthenticatedGroupAdder(headers), stock: stock, now: time.Now}
}

// AuthenticateRequest implements authenticator.Request.
func (a *Authenticator) AuthenticateRequest(req *http.Request) (*authenticator.Response, bool, error) {
	if req.TLS != nil && len(req.TLS.PeerCertificates) > 0 && a.isProxy(req.TLS.PeerCertificates) {
		if response, ok, err := a.headers.AuthenticateRequest(req); ok && err == nil {
			return &authenticator.Response{User: proxiedUser{response.User}}, true, nil
		}
	}
	return a.stock.AuthenticateRequest(req)
}

func (a *Authenticator) isProxy(presented []*x509.Certificate) bool {
	leaf, now := presented[0], a.now()
	if names := a.config.AllowedClientNames.Value(); len(names) > 0 && !slices.Contains(names, leaf.Subject.CommonName) {
		return false
	}
	options, ok := a.config.CAContentProvider.VerifyOptions()
	if !ok {
		return false
	}
	known := a.trust.Load()
	if known == nil || known.roots != options.Roots {
		known = &trust{roots: options.Roots, until: lru.New(rememberedConnections)}
		a.trust.Store(known)
	}
	// The key is the connection's own slice: crypto/tls shares the parsed leaf
	// between connections that may have sent different intermediates.
	connection := &presented[0]
	if until, ok := known.until.Get(connection); ok {
		return now.Before(until.(time.Time))
	}
	options.CurrentTime, options.Intermediates = now, x509.NewCertPool()
	for _, intermediate := range presented[1:] {
		options.Intermediates.AddCert(intermediate)
	}
	chains, err := leaf.Verify(options)
	if err != nil {
		return false
	}
	first := slices.MinFunc(chains[0], func(a, b *x509.Certificate) int { return a.NotAfter.Compare(b.NotAfter) })
	known.until.Add(connection, first.NotAfter)
	return true
}
