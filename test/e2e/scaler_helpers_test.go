package e2e

import (
	"slices"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	scalerapi "github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
	"github.com/weir-autoscaler/weir/test/internal/node"
)

// scalerUnbraked lifts the scale-down window and the limit on growth.
const scalerUnbraked = "behavior: {scaleUp: {policies: [{type: Pods, value: 100, periodSeconds: 1}]}, scaleDown: {stabilizationWindowSeconds: 0}}"

// scalerFor applies an Autoscaler for the Deployment web, up to 10 replicas. Each of lines is one more line of its spec.
func (e *env) scalerFor(name, metric string, lines ...string) {
	e.t.Helper()
	e.scalerOf(name, "{apiVersion: apps/v1, kind: Deployment, name: web}", metric, lines...)
}

func (e *env) scalerOf(name, target, metric string, lines ...string) {
	e.t.Helper()
	e.applyf("%s\nmetadata: {name: %s}\nspec:\n  scaleTargetRef: %s\n  maxReplicas: 10\n  metrics: [%s]\n  %s",
		weirAutoscaler, name, target, metric, strings.Join(lines, "\n  "))
}

// scalerWorkload is a node.Deployment called web whose container requests 100m and 100Mi.
func scalerWorkload(replicas int) string {
	return strings.Replace(node.Deployment("web", replicas), "name: main,", "name: main, resources: {requests: {cpu: 100m, memory: 100Mi}},", 1)
}

func (e *env) scalerStatus(check func(*assert.CollectT, scalerapi.AutoscalerStatus)) {
	e.t.Helper()
	e.eventually(func(c *assert.CollectT) {
		var autoscaler scalerapi.Autoscaler
		e.read(c, "web", &autoscaler)
		check(c, autoscaler.Status)
	})
}

// scalerEvent waits for an event of an Autoscaler with a reason, and a text in its message.
func (e *env) scalerEvent(reason, text string) {
	e.t.Helper()
	e.eventually(func(c *assert.CollectT) {
		var events corev1.EventList
		require.NoError(c, e.cluster.Client.List(e.ctx, &events, client.InNamespace(e.ns), client.MatchingFields{"involvedObject.kind": "Autoscaler", "reason": reason}))
		assert.True(c, slices.ContainsFunc(events.Items, func(event corev1.Event) bool { return strings.Contains(event.Message, text) }), "no %s event says %q", reason, text)
	})
}
