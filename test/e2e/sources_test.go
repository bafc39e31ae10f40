package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-autoscaler/weir/test/internal/programs"
)

// applyExample applies a file of manifests/examples, with each old text replaced by the new one after it.
func (e *env) applyExample(name string, oldNew ...string) {
	e.t.Helper()
	example, err := os.ReadFile(programs.Path("manifests/examples/" + name))
	require.NoError(e.t, err)
	for i := 0; i < len(oldNew); i += 2 {
		require.Contains(e.t, string(example), oldNew[i])
	}
	e.apply(strings.NewReplacer(oldNew...).Replace(string(example)))
}

func TestSQSPodsAndPrometheusFieldsAreCheckedAtApply(t *testing.T) {
	e := newEnv(t)
	const (
		queue = "sqs: {queueURL: jobs, region: eu-west-1, "
		role  = "roleARN: 'arn:aws:iam::123456789012:role/jobs', "
		page  = "pods: {selector: {}, metrics: [{name: a, series: a}], "
		pods  = "pods: {selector: {}, port: 80, metrics: "
		query = "prometheus: {metrics: [{name: a, query: a, semantics: Total}], "
		url   = "url: 'http://127.0.0.1:1', "
	)
	for spec, want := range map[string]string{
		"sqs: {queueURL: 'arn:aws:sqs:eu-west-1:1:jobs'}":   "spec.sqs.queueURL",
		queue + "secretName: a, serviceAccountName: b}":     "at most one of secretName and serviceAccountName",
		queue + "externalID: shop}":                         "spec.sqs.externalID",
		queue + "roleARN: jobs}":                            "spec.sqs.roleARN",
		queue + role + "stsEndpoint: 'http://127.0.0.1:1'}": "spec.sqs.stsEndpoint",
		queue + "backlogOf: [Waiting]}":                     "spec.sqs.backlogOf[0]",

		page + "port: 0}":                                      "spec.pods.port",
		page + "port: '8080'}":                                 "without quotes",
		page + "port: 80, path: metrics}":                      "spec.pods.path",
		pods + "[]}":                                           "spec.pods.metrics",
		pods + "[{name: a/b, series: a}]}":                     "spec.pods.metrics[0].name",
		pods + "[{name: Status, series: a}]}":                  "reserve the names",
		pods + "[{name: a, series: 'rate(a[1m])'}]}":           "set type: Rate",
		pods + "[{name: a, series: a, window: 2h}]}":           "spec.pods.metrics[0].window",
		pods + "[{name: a, series: a}, {name: A, series: a}]}": "more than letter case",

		query + "url: 'prometheus:9090'}":                                "spec.prometheus.url",
		query + "url: 'http://user:secret@127.0.0.1:1'}":                 "no user, password or query",
		query + url + "tls: {}}":                                         "needs an https url",
		query + url + "parameters: {time: '0'}}":                         "spec.prometheus.parameters",
		query + url + "timeout: 0s}":                                     "spec.prometheus.timeout",
		query + url + "bearer: {secretName: a}, basic: {secretName: a}}": "at most one of bearer and basic",

		"prometheus: {" + url + "metrics: [{name: a, query: a}]}":                                  "spec.prometheus.metrics[0].semantics",
		"prometheus: {" + url + "metrics: [{name: a, query: a, semantics: Total, podLabel: pod}]}": "need semantics: PerPod",
	} {
		assert.ErrorContains(t, e.cluster.Apply(e.ctx, e.ns, quickSource("bad", spec)), want, spec)
	}
}
