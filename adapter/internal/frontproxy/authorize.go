package frontproxy

import (
	"context"
	"time"

	"k8s.io/apiserver/pkg/authorization/authorizer"
)

// AllowCacheTTL is how long a proxied user's permission is remembered. The
// stock 10 s is shorter than the HPA's period, so every read cost a review.
// Longer is safe here alone: kube-apiserver authorises each request before it
// proxies it, so a revoked permission is refused there at once.
const AllowCacheTTL = 5 * time.Minute

// Authorizer asks Proxied about requests that came through kube-apiserver, and
// the embedded one about everything else.
type Authorizer struct {
	authorizer.Authorizer
	Proxied authorizer.Authorizer
}

// Authorize implements authorizer.Authorizer.
func (a Authorizer) Authorize(ctx context.Context, attributes authorizer.Attributes) (authorizer.Decision, string, error) {
	if _, proxied := attributes.GetUser().(proxiedUser); proxied {
		// A remembered refusal is short-lived in both.
		return a.Proxied.Authorize(ctx, attributes)
	}
	return a.Authorizer.Authorize(ctx, attributes)
}
