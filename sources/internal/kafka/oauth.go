package kafka

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"sync"
	"time"

	"github.com/IBM/sarama"
	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/weir-autoscaler/weir/sources/api/v1alpha1"
	"github.com/weir-autoscaler/weir/sources/internal/collect"
)

const (
	tokenEndpoint = "the OAuth token endpoint"
	// reuseAtMost is how long a token is used for new logins, whatever its expiry says.
	reuseAtMost = time.Minute
	// retryIssuerAfter spares a failing endpoint a request from each connection.
	retryIssuerAfter = time.Second
)

// The forms of RFC 7628. They keep the separator of its fields out of a field.
var (
	extensionKey = regexp.MustCompile(`^[A-Za-z]+$`)
	saslValue    = regexp.MustCompile(`^[ -~]+$`)
)

func oauthTokens(source collect.Source, dial dialFunc) (tokenFunc, error) {
	sasl := source.Spec.Kafka.SASL
	spec, secret := cmp.Or(sasl.OAuth, &v1alpha1.KafkaOAuth{}), source.Secrets[sasl.SecretName]
	for key, value := range spec.Extensions {
		if !extensionKey.MatchString(key) || key == sarama.SASLExtKeyAuth || !saslValue.MatchString(value) {
			return nil, collect.Fail(collect.InvalidSpec,
				"spec.kafka.sasl.oauth.extensions: a key is letters alone and not auth, and a value is printable ASCII")
		}
	}
	if spec.TokenURL == "" {
		token, err := secret.Text("token")
		if err == nil && !saslValue.MatchString(token) {
			err = collect.Fail(collect.InvalidSecret, fmt.Sprintf("Secret %s: token is not printable ASCII", secret.Name))
		}
		fixed := &sarama.AccessToken{Token: token, Extensions: spec.Extensions}
		return func(context.Context) (*sarama.AccessToken, error) { return fixed, nil }, err
	}

	id, password, err := secretPair(secret, "clientID", "clientSecret")
	if err != nil {
		return nil, err
	}
	config, err := source.TLSConfig(spec.TLS)
	if err != nil {
		return nil, err
	}
	i := &issuer{
		grant:      clientcredentials.Config{ClientID: id, ClientSecret: password, TokenURL: spec.TokenURL, Scopes: spec.Scopes},
		extensions: spec.Extensions,
		client: &http.Client{
			Transport: &http.Transport{DialContext: dial, TLSClientConfig: config, DisableKeepAlives: true},
			// A redirect would carry the client's secret elsewhere.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	if spec.Audience != "" {
		i.grant.EndpointParams = url.Values{"audience": {spec.Audience}}
	}
	return i.token, nil
}

// issuer gets tokens by the client credentials grant, for all connections to a cluster.
type issuer struct {
	grant      clientcredentials.Config
	extensions map[string]string
	client     *http.Client

	mu    sync.Mutex
	last  *sarama.AccessToken
	err   error
	until time.Time
}

func (i *issuer) token(ctx context.Context) (*sarama.AccessToken, error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if time.Now().Before(i.until) {
		return i.last, i.err
	}
	token, err := i.grant.Token(context.WithValue(ctx, oauth2.HTTPClient, i.client))
	if err != nil {
		i.last, i.err, i.until = nil, issuerFailure(err), time.Now().Add(retryIssuerAfter)
		return nil, i.err
	}
	// A broker ends the session with the token, so a new login needs one with time left.
	reuse := reuseAtMost
	if !token.Expiry.IsZero() {
		reuse = min(reuse, time.Until(token.Expiry)/2)
	}
	i.last, i.err, i.until = &sarama.AccessToken{Token: token.AccessToken, Extensions: i.extensions}, nil, time.Now().Add(reuse)
	return i.last, nil
}

func issuerFailure(err error) error {
	refusal, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return collect.Transport(tokenEndpoint, err)
	}
	status, reason := refusal.Response.StatusCode, collect.BadResponse
	switch status {
	case http.StatusBadRequest, http.StatusUnauthorized, http.StatusForbidden:
		reason = collect.Unauthorized
	case http.StatusTooManyRequests:
		reason = collect.Throttled
	}
	return collect.Fail(reason, fmt.Sprintf("%s gave no token: HTTP %d %s", tokenEndpoint, status, http.StatusText(status)))
}
