package explain

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/display"
	scaler "github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
)

var now = time.Date(2027, 3, 1, 8, 1, 0, 0, time.UTC)

func explained(t *testing.T, autoscaler string) string {
	a := scaler.Autoscaler{}
	a.Name, a.Spec.MaxReplicas, a.Spec.ScaleTargetRef.Kind, a.Spec.ScaleTargetRef.Name = "web", 5, "Deployment", "web"
	require.NoError(t, yaml.UnmarshalStrict([]byte(autoscaler), &a))
	var screen display.Screen
	New(&a, now).Write(&screen, now)
	return screen.String()
}

func TestSaysWhoSetTheCountAndWhenItReturns(t *testing.T) {
	assert.Equal(t, `Deployment/web has 4 replicas (Autoscaler web, 2 to 5).
  Who   kubectl set 4 (it was 2) at 08:00:00 UTC (60s ago).
  Why   cpu asks for 0, but a higher count was recommended within the scale-down window.
  Next  2 replicas at 08:05:23 UTC (in 4m23s), if the metrics stay as they are.

Metrics, from the status of 22s ago
  cpu (Resource, from metrics.k8s.io)
    value     0%; target 50%; measured 25s ago
    proposal  ceil(4 Pods x 0% / 50%) = 0

Limits, in the order applied
  ScaleDownStabilized  -> 4  a higher count was recommended within the scale-down window, until 08:05:23 UTC (in 4m23s)

Recent changes
  08:00:00 UTC (60s ago)  2 -> 4  set by kubectl
`, explained(t, `
metadata: {managedFields: [{subresource: status, time: "2027-03-01T08:00:38Z"}]}
spec: {minReplicas: 2, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}]}
status:
  state: ScaleDownStabilized
  currentReplicas: 4
  desiredReplicas: 4
  metrics:
  - {name: cpu, type: Resource, source: metrics.k8s.io, value: "0", target: "50", measuredAt: "2027-03-01T08:00:35Z",
     proposal: 0, arithmetic: ceil(4 Pods x 0% / 50%) = 0, winner: true}
  limits:
  - {reason: ScaleDownStabilized, replicas: 4, until: "2027-03-01T08:05:23Z", message: a higher count was recommended within the scale-down window}
  nextChange: {time: "2027-03-01T08:05:23Z", replicas: 2}
  lastExternalScale: {time: "2027-03-01T08:00:00Z", manager: kubectl, from: 2, to: 4}
`))
}

func TestExplains(t *testing.T) {
	const lag = `{name: orders_lag, type: External, source: orders, value: "34", perReplica: "11.3", target: "12", proposal: 3, winner: true}`
	for autoscaler, want := range map[string]string{
		`status: {state: Steady, metrics: [` + lag + `]}`:                                         "34, 11.3 a Pod; target 12",
		`status: {state: S, metrics: [` + lag + `, {name: b, error: down}]}`:                      "3 (the largest, so it wins)",
		`status: {state: S, currentReplicas: 3, metrics: [` + lag + `, {name: b, error: down}]}`:  "other metrics can raise the count; nothing lowers it",
		`status: {state: S, metrics: [{type: External, value: "7", lowerBound: true, error: e}]}`: "at least 7",
		`status: {state: S, metrics: [{name: memory, type: Resource, value: "314572800"}]}`:       "300 MiB",

		`status: {state: S, metrics: [` + lag + `], throughput: {metric: orders_lag, perReplica: "60", suggestedTarget: "54"}}`: "scale on orders_demand, with an averageValue of 54",
		`status: {state: S, metrics: [{name: a_demand, target: "90"}], throughput: {metric: a_demand, suggestedTarget: "54"}}`:  "90 on a_demand; suggested: 54",

		`status: {state: S, conditions: [{type: AbleToScale, status: "False", message: an HPA owns it}]}`: "Why  an HPA owns it.",
		`{spec: {mode: Observe}, status: {state: Observing, desiredReplicas: 4}}`:                         "it would set 4, and writes nothing",

		`status: {}`: "Weir has not looked at this Autoscaler yet",
		`{metadata: {generation: 2}, status: {observedGeneration: 1}}`:                           "The spec has changed",
		`status: {nextChange: {time: "2027-03-01T08:00:00Z"}}`:                                   "overdue",
		`metadata: {annotations: {weir.io/hold: '{"min": 3, "until": "2027-03-01T09:00:00Z"}'}}`: "does not show it yet: at least 3 replicas until 09:00:00 UTC",
	} {
		assert.Contains(t, explained(t, autoscaler), want)
	}
}

func TestCreditsNobodyWithACountThatWeirHasSinceSet(t *testing.T) {
	assert.NotContains(t, explained(t, `
status:
  state: Steady
  currentReplicas: 4
  lastExternalScale: {time: "2027-03-01T07:00:00Z", manager: kubectl, from: 2, to: 4}
  decisions: [{time: "2027-03-01T07:10:00Z", from: 4, to: 2}, {time: "2027-03-01T07:20:00Z", from: 2, to: 4}]
`), "Who")
}
