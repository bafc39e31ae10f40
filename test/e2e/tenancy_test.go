package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/weir-autoscaler/weir/test/internal/faulty"
	"github.com/weir-autoscaler/weir/test/internal/weir"
)

// waitSourceReason waits until a MetricSource is not Ready, for that reason.
func (e *env) waitSourceReason(name, reason string, words ...string) {
	e.t.Helper()
	e.eventually(func(c *assert.CollectT) {
		ready := e.checkSource(c, name, false, words...)
		assert.Equal(c, reason, ready.Reason, ready.Message)
	})
}

// requireUnsaid looks for text in the namespace's statuses and events, and in the servers' logs.
func (e *env) requireUnsaid(text string, servers ...*weir.Server) {
	e.t.Helper()
	for _, path := range []string{"/apis/weir.io/v1alpha1/namespaces/%s/metricsources", "/apis/weir.io/v1alpha1/namespaces/%s/autoscalers", "/api/v1/namespaces/%s/events"} {
		body, err := e.cluster.Get(e.ctx, fmt.Sprintf(path, e.ns))
		require.NoError(e.t, err)
		require.NotContains(e.t, string(body), text)
	}
	for _, server := range servers {
		for line := range strings.Lines(server.Output()) {
			require.NotContains(e.t, line, text)
		}
	}
}

func TestTenancyResourcesNameNoFiles(t *testing.T) {
	e := newEnv(t)
	schema, err := e.cluster.Get(e.ctx, "/apis/apiextensions.k8s.io/v1/customresourcedefinitions/metricsources.weir.io")
	require.NoError(t, err)
	assert.NotRegexp(t, `"(\w+(File|Path|Dir)|file)":\{`, string(schema))

	page := "file://" + t.TempDir()
	for field, spec := range map[string]string{"prometheus.url": prometheusLine(page, "work", ""), "sqs.endpoint": sqsLine(page, "secretName: aws")} {
		assert.ErrorContains(t, e.cluster.Apply(e.ctx, e.ns, quickSource("work", spec)), field)
	}
}

func TestTenancySecretsMustBeLabelledAndOfTheSameNamespace(t *testing.T) {
	e := newEnv(t)
	backend := e.faultyBackend(faulty.Prometheus, 5)
	e.in(t).apply(labelledSecret("login", "token: theirs"))
	e.apply(quickSource("work", prometheusLine(backend.URL, "work", "bearer: {secretName: login}")))
	e.waitSourceReason("work", "InvalidSecret", "login")

	e.kubectl("create", "secret", "generic", "login", "--from-literal=token=ours")
	e.throughout(time.Second, func() { assert.Zero(t, backend.Calls.Load()) })
	e.waitSourceReason("work", "InvalidSecret", "weir.io/source-secret")

	e.kubectl("label", "secret", "login", "weir.io/source-secret=true")
	e.waitExternal("work", 5)

	e.kubectl("label", "secret", "login", "weir.io/source-secret-")
	e.waitSourceReason("work", "InvalidSecret", "weir.io/source-secret")
	e.waitRefusal(e.externalPath("work", ""), http.StatusServiceUnavailable)
}

func TestTenancyNobodyRidesOnAnothersConnection(t *testing.T) {
	owner := newEnv(t)
	other := owner.in(t)
	kafka, err := kfake.NewCluster(kfake.NumBrokers(1), kfake.SeedTopics(1, "orders"),
		kfake.EnableSASL(), kfake.Superuser("PLAIN", "billing", "right-password"))
	require.NoError(t, err)
	t.Cleanup(kafka.Close)
	queue := startKeyedQueue(t)

	// All is the same but the Secrets' data.
	for _, tenant := range []struct {
		*env
		password, key string
	}{{owner, "right-password", "allowed"}, {other, "wrong-password", "denied"}} {
		tenant.apply(labelledSecret("login", fmt.Sprintf(
			"username: billing, password: %s, AWS_ACCESS_KEY_ID: %s, AWS_SECRET_ACCESS_KEY: %[1]s", tenant.password, tenant.key)))
		tenant.apply(quickSource("orders", kafkaLine(kafka.ListenAddrs(), "orders", "sasl: {mechanism: PLAIN, secretName: login}")))
		tenant.apply(quickSource("jobs", sqsLine(queue.URL, "secretName: login")))
		tenant.waitSource("orders", tenant.env == owner)
		tenant.waitSource("jobs", tenant.env == owner)
	}
	for _, metric := range []string{"orders_lag", "jobs_backlog"} {
		other.waitRefusal(other.externalPath(metric, ""), http.StatusServiceUnavailable)
	}
	owner.waitExternal("orders_lag", 0)
	owner.waitExternal("jobs_backlog", 3)
}

func TestTenancyCredentialsAndRepliesAreNeverRepeated(t *testing.T) {
	e := newEnv(t)
	const credential = "private-credential"
	// A careless backend quotes the request, at whatever status its path names.
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status := http.StatusBadRequest
		_, _ = fmt.Sscanf(r.URL.Path, "/%d", &status)
		w.WriteHeader(status)
		fmt.Fprintf(w, `{"status":"error","errorType":%[1]q,"error":%[1]q,"__type":%[1]q,"message":%[1]q}`,
			faulty.Marker+" "+r.Header.Get("Authorization"))
	}))
	t.Cleanup(backend.Close)
	e.apply(labelledSecret("login", fmt.Sprintf("token: %s, AWS_ACCESS_KEY_ID: %[1]s, AWS_SECRET_ACCESS_KEY: %[1]s", credential)))

	var metrics []string
	for _, status := range []int{200, 400, 401, 422, 500} {
		url, query, queue := fmt.Sprint(backend.URL, "/", status), fmt.Sprint("query", status), fmt.Sprint("queue", status)
		e.apply(quickSource(query, prometheusLine(url, query, "bearer: {secretName: login}")))
		e.apply(quickSource(queue, sqsLine(url, "secretName: login")))
		for source, metric := range map[string]string{query: query, queue: queue + "_backlog"} {
			e.eventually(func(c *assert.CollectT) {
				_, err := e.cluster.Get(e.ctx, e.externalPath(metric, ""))
				require.ErrorContains(c, err, "MetricSource "+source)
				require.NotContains(c, err.Error(), "poll")
				assert.NotContains(t, err.Error(), "private-")
			})
			metrics = append(metrics, externalAverage(metric, 1))
		}
	}
	e.deploy("web", 1)
	e.autoscale(weirAutoscaler, "web", 3, metrics...)
	e.waitCondition("web", "ScalingActive", false)
	e.requireUnsaid(credential, e.weir)
	e.requireUnsaid(faulty.Marker, e.weir)
}

func TestTenancyMetricsStayInTheirNamespace(t *testing.T) {
	e := newEnv(t)
	other := e.in(t)
	page, query := e.faultyBackend(faulty.Page, 9), e.faultyBackend(faulty.Prometheus, 30)
	require.NoError(t, other.loopbackPod("web"))
	other.apply(quickSource("work", prometheusLine(query.URL, "work", "")))
	other.waitExternal("work", 30)

	e.apply(quickSource("web", podsLine("web", page.Port())))
	e.deploy("api", 1)
	e.autoscale(weirAutoscaler, "api", 5, externalAverage("work", 10))
	e.waitRefusal(e.externalPath("work", ""), http.StatusNotFound)
	e.waitCondition("api", "ScalingActive", false)
	e.keepsReplicas("api", 1, time.Second)
	assert.Zero(t, page.Calls.Load(), "scrapes of the other namespace's Pod")

	// Nor can a source speak for another Namespace.
	e.apply(quickSource("forged", prometheusLine(query.URL, "forged", ""), "describedObject: {kind: Namespace, name: "+other.ns+"}"))
	e.waitSource("forged", false)
	other.waitRefusal(other.customPath("metrics/forged"), http.StatusNotFound)
}

func TestTenancyViewAndEditCoverWeirInOneNamespace(t *testing.T) {
	e := newEnv(t)
	other := e.in(t)
	backend := e.faultyBackend(faulty.Prometheus, 5)
	for _, tenant := range []*env{e, other} {
		tenant.apply(quickSource("work", prometheusLine(backend.URL, "work", "")))
		tenant.waitExternal("work", 5)
	}
	for _, role := range []string{"view", "edit", "admin"} {
		e.kubectl("create", "rolebinding", role, "--clusterrole="+role, "--user="+e.ns+role)
		config := rest.CopyConfig(e.cluster.Config)
		config.Impersonate.UserName = e.ns + role
		user := kubernetes.NewForConfigOrDie(config)
		may := func(t require.TestingT, verb, resource, subresource string) bool {
			review, err := user.AuthorizationV1().SelfSubjectAccessReviews().Create(e.ctx, &authorizationv1.SelfSubjectAccessReview{
				Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: &authorizationv1.ResourceAttributes{
					Namespace: e.ns, Verb: verb, Group: "weir.io", Resource: resource, Subresource: subresource,
				}},
			}, metav1.CreateOptions{})
			require.NoError(t, err)
			return review.Status.Allowed
		}
		e.eventually(func(c *assert.CollectT) {
			assert.NoError(c, user.RESTClient().Get().AbsPath(e.externalPath("work", "")).Do(e.ctx).Error())
			for _, resource := range []string{"metricsources", "autoscalers"} {
				assert.True(c, may(c, "watch", resource, ""))
				assert.Equal(c, role != "view", may(c, "patch", resource, ""))
				assert.False(c, may(c, "patch", resource, "status"))
			}
		}, role)
		err := user.RESTClient().Get().AbsPath(other.externalPath("work", "")).Do(e.ctx).Error()
		assert.True(t, apierrors.IsForbidden(err), "%s read another namespace: %v", role, err)
	}
}

func TestTenancyRepliesAndSeriesAreLimited(t *testing.T) {
	e := newEnv(t)
	query, page := e.faultyBackend(faulty.Prometheus, 1), e.faultyBackend(faulty.Page, 1)
	query.Set(faulty.Huge)
	page.Set(faulty.Huge)
	many := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		series := make([]string, 10_001)
		for i := range series {
			series[i] = fmt.Sprintf(`{"metric":{"id":"%d"},"value":[0,"1"]}`, i)
		}
		fmt.Fprintf(w, `{"status":"success","data":{"resultType":"vector","result":[%s]}}`, strings.Join(series, ","))
	}))
	t.Cleanup(many.Close)
	require.NoError(t, e.loopbackPod("page"))

	for name, spec := range map[string]string{
		"query": prometheusLine(query.URL, "query", ""), "page": podsLine("page", page.Port()), "many": prometheusLine(many.URL, "many", ""),
	} {
		e.apply(strings.Replace(quickSource(name, spec), "200ms", "5s", 1))
		e.waitSourceReason(name, "LimitExceeded")
	}
}
