package e2e

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/weir-autoscaler/weir/test/internal/faulty"
	"github.com/weir-autoscaler/weir/test/internal/node"
)

// faultyBackend starts a server for this test alone, which gives value until told otherwise.
func (e *env) faultyBackend(protocol faulty.Protocol, value int64) *faulty.HTTP {
	backend := faulty.StartHTTP(protocol)
	backend.Value.Store(value)
	e.t.Cleanup(backend.Stop)
	return backend
}

// loopbackPod makes a Ready Pod at 127.0.0.1, so that a server of the test can play its metrics page.
func (e *env) loopbackPod(name string) error {
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: e.ns, Name: name,
			Labels: map[string]string{"app": name}, Annotations: map[string]string{node.IgnoreAnnotation: "true"},
		},
		Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "main", Image: "idle"}}},
	}
	if err := e.cluster.Client.Create(e.ctx, pod); err != nil {
		return err
	}
	pod.Status = corev1.PodStatus{
		Phase: corev1.PodRunning, PodIP: "127.0.0.1",
		Conditions: []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}},
	}
	return e.cluster.Client.Status().Update(e.ctx, pod)
}

// quickSource is a MetricSource that is polled every 200 ms. Each of spec is a line of its spec.
func quickSource(name string, spec ...string) string {
	return fmt.Sprintf("apiVersion: weir.io/v1alpha1\nkind: MetricSource\nmetadata: {name: %s}\nspec:\n  interval: 200ms\n  %s\n",
		name, strings.Join(spec, "\n  "))
}

// labelledSecret is a Secret that sources may use.
func labelledSecret(name, data string) string {
	return fmt.Sprintf(`
apiVersion: v1
kind: Secret
metadata: {name: %s, labels: {weir.io/source-secret: "true"}}
stringData: {%s}
`, name, data)
}

// These give the backend's line of a MetricSource's spec. more is further fields of it.

func kafkaLine(brokers []string, topic, more string) string {
	return fmt.Sprintf("kafka: {brokers: [%s], group: %s, topics: [%[2]s], offsetReset: earliest, %s}", strings.Join(brokers, ","), topic, more)
}

func sqsLine(endpoint, more string) string {
	return fmt.Sprintf("sqs: {queueURL: %q, region: eu-west-1, endpoint: %q, %s}", endpoint+"/123456789012/jobs", endpoint, more)
}

func prometheusLine(url, metric, more string) string {
	return fmt.Sprintf("prometheus: {url: %q, metrics: [{name: %s, query: work, semantics: Total}], %s}", url, metric, more)
}

// podsLine serves the gauge of the Pods labelled app=name, under that name.
func podsLine(name string, port int) string {
	return fmt.Sprintf("pods: {selector: {matchLabels: {app: %s}}, port: %d, metrics: [{name: %[1]s, series: work, window: 0s}]}", name, port)
}
