package e2e

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// describeLimit is how many objects of a kind, events and log lines a failed test shows.
const describeLimit = 12

// describe is what a failed test prints: the statuses and events in its namespace, and what Weir logged of it.
func (e *env) describe(ctx context.Context) string {
	text := fmt.Appendf(nil, "Namespace %s, with logs in %s\n", e.ns, e.cluster.Dir)
	for _, kind := range []schema.GroupVersionKind{
		{Group: "weir.io", Version: "v1alpha1", Kind: "MetricSourceList"},
		{Group: "weir.io", Version: "v1alpha1", Kind: "AutoscalerList"},
		{Group: "autoscaling", Version: "v2", Kind: "HorizontalPodAutoscalerList"},
	} {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(kind)
		if err := e.cluster.Client.List(ctx, &list, client.InNamespace(e.ns), client.Limit(describeLimit)); err != nil {
			text = fmt.Appendf(text, "%s: %v\n", kind.Kind, err)
		}
		for _, item := range list.Items {
			status, _ := yaml.Marshal(item.Object["status"]) // It was JSON a moment ago.
			text = fmt.Appendf(text, "--- %s %s\n%s", item.GetKind(), item.GetName(), status)
		}
	}

	var events corev1.EventList
	if err := e.cluster.Client.List(ctx, &events, client.InNamespace(e.ns)); err != nil {
		text = fmt.Appendf(text, "events: %v\n", err)
	}
	var said, logged []string
	for _, event := range events.Items {
		if about := event.InvolvedObject; about.Kind != "ReplicaSet" {
			said = append(said, fmt.Sprintf("%s/%s: %s: %s\n", about.Kind, about.Name, event.Reason, event.Message))
		}
	}
	if e.weir != nil {
		for line := range strings.Lines(e.weir.Output()) {
			if strings.Contains(line, e.ns) {
				logged = append(logged, line)
			}
		}
	}
	return fmt.Sprintf("%s--- Events\n%s--- Weir's log\n%s", text, lastLines(said), lastLines(logged))
}

func lastLines(lines []string) string {
	return strings.Join(lines[max(0, len(lines)-describeLimit):], "")
}
