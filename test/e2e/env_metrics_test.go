package e2e

import (
	"encoding/json"
	"net/url"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	custommetrics "k8s.io/metrics/pkg/apis/custom_metrics/v1beta2"
	externalmetrics "k8s.io/metrics/pkg/apis/external_metrics/v1beta1"
)

// externalPath is where an External metric of the test's namespace is served. selector may be empty.
func (e *env) externalPath(metric, selector string) string {
	path := "/apis/external.metrics.k8s.io/v1beta1/namespaces/" + e.ns + "/" + metric
	if selector != "" {
		path += "?labelSelector=" + url.QueryEscape(selector)
	}
	return path
}

// customPath is the same for a custom metric, such as "pods/*/in_flight" or "deployments.apps/web/in_flight".
func (e *env) customPath(rest string) string {
	return "/apis/custom.metrics.k8s.io/v1beta2/namespaces/" + e.ns + "/" + rest
}

// getJSON reads path through the API server.
func (e *env) getJSON(t require.TestingT, path string, into any) {
	body, err := e.cluster.Get(e.ctx, path)
	require.NoError(t, err, "GET %s", path)
	require.NoError(t, json.Unmarshal(body, into))
}

// external is the sum of an External metric's items, which is what the HPA uses.
func (e *env) external(t require.TestingT, metric, selector string) (sum float64) {
	var list externalmetrics.ExternalMetricValueList
	e.getJSON(t, e.externalPath(metric, selector), &list)
	require.NotEmpty(t, list.Items, "an empty list is never a right answer")
	for _, item := range list.Items {
		sum += item.Value.AsApproximateFloat64()
	}
	return sum
}

// custom maps each described object's name to its value, for a customPath's rest.
func (e *env) custom(t require.TestingT, rest string) map[string]float64 {
	var list custommetrics.MetricValueList
	e.getJSON(t, e.customPath(rest), &list)
	values := map[string]float64{}
	for _, item := range list.Items {
		values[item.DescribedObject.Name] += item.Value.AsApproximateFloat64()
	}
	return values
}

func (e *env) waitExternal(metric string, want float64) {
	e.t.Helper()
	e.eventually(func(c *assert.CollectT) { assert.InDelta(c, want, e.external(c, metric, ""), 1e-6, metric) })
}

// waitRefusal waits until a read of path fails with that HTTP status, and each of the words in its message.
func (e *env) waitRefusal(path string, code int, words ...string) {
	e.t.Helper()
	e.eventually(func(c *assert.CollectT) {
		body, err := e.cluster.Get(e.ctx, path)
		var refusal *apierrors.StatusError
		require.ErrorAs(c, err, &refusal, "GET %s gave %s", path, body)
		assert.EqualValues(c, code, refusal.ErrStatus.Code, refusal.ErrStatus.Message)
		for _, word := range words {
			assert.Contains(c, refusal.ErrStatus.Message, word)
		}
	})
}
