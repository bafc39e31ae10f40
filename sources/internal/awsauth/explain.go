package awsauth

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"github.com/weir-autoscaler/weir/sources/internal/collect"
	"github.com/weir-autoscaler/weir/sources/internal/fetch"
)

// The messages of AWS's errors, and codes that are not listed here, are a
// reply's text, and so are never quoted.
var knownErrors = []struct {
	reason  collect.Reason
	meaning string
	codes   []string
}{
	{collect.Throttled, "AWS throttles the requests, so Weir asks less often", []string{
		"RequestThrottled", "Throttling", "ThrottlingException", "RequestLimitExceeded", "OverLimit",
	}},
	{collect.NotFound, "there is no such queue in this region, or the identity may not see it", []string{
		"QueueDoesNotExist", "AWS.SimpleQueueService.NonExistentQueue",
	}},
	{collect.NotFound, "the address is not a queue's", []string{"InvalidAddress"}},
	{collect.Unauthorized, "the identity is not allowed to", []string{"AccessDenied", "AccessDeniedException", "NotAuthorized"}},
	{collect.Unauthorized, "AWS does not accept the access key", []string{
		"InvalidClientTokenId", "UnrecognizedClientException", "InvalidAccessKeyId", "InvalidSecurity",
	}},
	{collect.Unauthorized, "the secret key, the region or Weir's clock is wrong", []string{
		"SignatureDoesNotMatch", "InvalidSignatureException", "IncompleteSignature", "RequestExpired",
	}},
	{collect.Unauthorized, "the credentials have expired", []string{"ExpiredToken", "ExpiredTokenException"}},
	{collect.Unauthorized, "AWS does not accept this cluster's ServiceAccount tokens", []string{
		"InvalidIdentityToken", "IDPRejectedClaim", "IDPCommunicationError",
	}},
	{collect.Unauthorized, "STS is switched off in this region", []string{"RegionDisabledException"}},
}

// Explain turns an error of the AWS SDK into a failure of action. A failure to
// get credentials is passed on as it is.
func Explain(action string, err error) error {
	_, sent := errors.AsType[*smithyhttp.ResponseError](err)
	if failure, ok := errors.AsType[*collect.FailedError](err); ok {
		if sent {
			return fetch.Failed(action, failure)
		}
		return failure
	}
	if refusal, ok := errors.AsType[smithy.APIError](err); ok {
		for _, known := range knownErrors {
			for _, code := range known.codes {
				if code == refusal.ErrorCode() {
					return collect.Fail(known.reason, fmt.Sprintf("%s: %s (%s)", action, known.meaning, code))
				}
			}
		}
	}
	if reply, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && reply.HTTPStatusCode() >= http.StatusMultipleChoices {
		err = fetch.Status(reply.HTTPStatusCode())
	}
	return fetch.Failed(action, err)
}
