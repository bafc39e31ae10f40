package e2e

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"time"

	promapi "github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/weir-autoscaler/weir/test/internal/process"
	"github.com/weir-autoscaler/weir/test/internal/prom"
)

// request sends perSecond requests for path, to each of the addresses in turn, until stop is called.
func (e *env) request(path string, perSecond int, addresses func() []string) (stop func()) {
	ctx, cancel := context.WithCancel(e.ctx)
	httpClient := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}
	var running sync.WaitGroup
	running.Go(func() {
		began, gap := time.Now(), time.Second/time.Duration(perSecond)
		for i := 0; ctx.Err() == nil; i++ {
			if to := addresses(); len(to) > 0 {
				// A Pod may go with requests in flight.
				running.Go(func() { _, _ = process.Get(ctx, httpClient, "http://"+to[i%len(to)]+path) })
			}
			time.Sleep(time.Until(began.Add(time.Duration(i+1) * gap)))
		}
	})
	stop = func() {
		cancel()
		running.Wait()
		httpClient.CloseIdleConnections()
	}
	e.t.Cleanup(stop)
	return stop
}

// service follows the addresses of an app's Pods, as a Service does. One goroutine may call it.
func (e *env) service(app string) func() []string {
	var addresses []string
	var listed time.Time
	return func() []string {
		var pods corev1.PodList
		if time.Since(listed) < time.Second || e.cluster.Client.List(e.ctx, &pods, client.InNamespace(e.ns), client.MatchingLabels{"app": app}) != nil {
			return addresses
		}
		addresses, listed = nil, time.Now()
		for _, pod := range pods.Items {
			if pod.Status.PodIP != "" && pod.DeletionTimestamp == nil {
				addresses = append(addresses, pod.Status.PodIP+":8080")
			}
		}
		return addresses
	}
}

// scrapedBy has Prometheus scrape the Pods, with the labels that its Kubernetes discovery would give.
func (e *env) scrapedBy(server *prom.Server, pods []corev1.Pod) {
	var targets []prom.Target
	for _, pod := range pods {
		targets = append(targets, prom.Target{
			Address: pod.Status.PodIP + ":8080", Labels: map[string]string{"namespace": e.ns, "pod": pod.Name, "app": pod.Labels["app"]},
		})
	}
	require.NoError(e.t, server.Scrape(e.ns, targets...))
	e.t.Cleanup(func() { assert.NoError(e.t, server.Scrape(e.ns)) })
}

func TestPodsLoadScalesAWebServerUpAndDown(t *testing.T) {
	t.Parallel()
	// Twenty requests a second that each take a second are twenty in flight: 2.5 Pods' worth of either.
	for kindName, kind := range map[string]string{"HPA": stockHPA, "Autoscaler": weirAutoscaler} {
		for _, metric := range []string{"in_flight", "requests_per_second"} {
			t.Run(kindName+" "+metric, func(t *testing.T) {
				e := newEnv(t)
				e.deploy("web", 1, "http")
				e.apply(slowSource("web", `pods: {selector: {matchLabels: {app: web}}, port: http, metrics: [
    {name: in_flight, series: http_requests_in_flight, window: 2s},
    {name: requests_per_second, series: http_requests_total, type: Rate, window: 2s}]}`))
				e.autoscale(kind, "web", 3,
					fmt.Sprintf(`{type: Pods, pods: {metric: {name: %s}, target: {type: AverageValue, averageValue: "8"}}}`, metric))
				idle := e.waitPods("web", 1)[0].Name
				e.eventually(func(c *assert.CollectT) { assert.Equal(c, map[string]float64{idle: 0}, e.custom(c, "pods/*/"+metric)) })

				stop := e.request("/work?hold=1s", 20, e.service("web"))
				e.waitReplicas("web", 3)
				e.eventually(func(c *assert.CollectT) {
					readings := e.custom(c, "pods/*/"+metric)
					require.Len(c, readings, 3)
					for _, value := range readings {
						assert.InDelta(c, 20.0/3, value, 2)
					}
				})
				stop()
				e.waitReplicas("web", 1)
				e.eventually(func(c *assert.CollectT) { assert.Len(c, e.custom(c, "pods/*/"+metric), 1) })
			})
		}
	}
}

func TestPodsExampleScalesOnRequestsInFlight(t *testing.T) {
	e := newEnv(t)
	e.deploy("web", 1, "http")
	e.request("/work?hold=2s", 6, e.service("web"))
	e.applyExample("pods.yaml", "maxReplicas: 20", "maxReplicas: 2")
	e.waitReplicas("web", 2)
	e.waitSource("web", true)
}

func TestPodsRatesAgreeWithPrometheus(t *testing.T) {
	e, server := newEnv(t), sharedPrometheus(t)
	e.deploy("web", 2, "http")
	pods := e.waitPods("web", 2)
	e.scrapedBy(server, pods)
	perSecond := map[string]float64{pods[0].Name: 10, pods[1].Name: 25}
	for _, pod := range pods {
		only := func() []string { return []string{pod.Status.PodIP + ":8080"} }
		e.request("/work", int(perSecond[pod.Name]), only)
		e.request("/work?code=500", 5, only)
		e.request("/health", 5, only)
	}
	e.apply(slowSource("web", `pods: {selector: {matchLabels: {app: web}}, port: 8080, metrics: [
    {name: good, series: 'http_requests_total{code!~"5.."}', type: Rate, window: 8s, by: [handler]},
    {name: timed, series: http_request_duration_seconds_count, type: Rate, window: 8s}]}`))

	api, err := promapi.NewClient(promapi.Config{Address: server.URL})
	require.NoError(t, err)
	e.eventually(func(c *assert.CollectT) {
		for _, tc := range []struct {
			path, series string
			others       float64
		}{
			{"good?metricLabelSelector=handler", `http_requests_total{code!~"5..",`, 5},
			{"timed", `http_request_duration_seconds_count{`, 10},
		} {
			ours := e.custom(c, "pods/*/"+tc.path)
			theirs, _, _, err := promv1.NewAPI(api).Query(e.ctx, fmt.Sprintf(`sum by (pod) (rate(%snamespace=%q}[8s]))`, tc.series, e.ns), time.Time{})
			require.NoError(c, err)
			require.Len(c, theirs, len(pods))
			for _, sample := range theirs.(model.Vector) {
				pod := string(sample.Metric["pod"])
				require.InEpsilon(c, float64(sample.Value), ours[pod], 0.05, "%s against Prometheus", tc.path)
				require.InEpsilon(c, perSecond[pod]+tc.others, ours[pod], 0.05, "%s against the load", tc.path)
			}
		}
	})
}
