package fetch

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/weir-autoscaler/weir/sources/internal/collect"
)

// Failed turns the error of a request into a failure that names the peer.
func Failed(peer string, err error) error {
	if failure, ok := errors.AsType[*collect.FailedError](err); ok {
		return collect.Fail(failure.Reason, peer+": "+failure.Message)
	}
	if errors.Is(err, http.ErrSchemeMismatch) {
		return collect.Fail(collect.TLSFailed, peer+": it does not speak TLS")
	}
	return collect.Transport(peer, err)
}

// Status is the failure for an HTTP status that is not a success.
func Status(code int) error {
	reason := collect.BadResponse
	switch code {
	case http.StatusUnauthorized, http.StatusForbidden:
		reason = collect.Unauthorized
	case http.StatusNotFound:
		reason = collect.NotFound
	case http.StatusTooManyRequests:
		reason = collect.Throttled
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		reason = collect.Unreachable
	}
	// The peer's own status text is part of its reply, so it is not quoted.
	return collect.Fail(reason, strings.TrimSpace(fmt.Sprintf("it answered HTTP %d %s", code, http.StatusText(code))))
}
