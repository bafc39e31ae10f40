// Package keda converts KEDA's ScaledObjects, as KEDA 2.20 reads them.
package keda

import (
	"cmp"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/convert/ledger"
	scaler "github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
)

// Group is the API group of KEDA's resources.
const Group = "keda.sh"

// KEDA's defaults.
const (
	defaultMaxReplicas     = 100
	defaultPollingSeconds  = 30
	defaultCooldownSeconds = 300
)

// Converter converts the ScaledObjects of one run.
type Converter struct {
	// Index has the whole input, in which to find what a ScaledObject refers to.
	Index *ledger.Index
	Names ledger.Names
	// KEDANamespace is where a ClusterTriggerAuthentication's Secrets are.
	KEDANamespace string
}

// scaledObject is one conversion in progress.
type scaledObject struct {
	*Converter
	in         *ledger.Input
	spec       *ledger.Field
	autoscaler *scaler.Autoscaler
	out        *scaler.AutoscalerSpec
	polling    time.Duration
	activation []scaler.Activation
	// blind is set if a trigger could not be converted.
	blind bool
}

// Convert adds to a ScaledObject's input its Autoscaler, and a MetricSource for each trigger that needs one.
func (c *Converter) Convert(in *ledger.Input) {
	s := &scaledObject{Converter: c, in: in, spec: in.Root.Get("spec")}
	switches := readSwitches(in.Root.Get("metadata", "annotations"))
	s.autoscaler = in.NewAutoscaler(c.Names)
	s.out = &s.autoscaler.Spec
	s.polling = seconds(s.spec.Get("pollingInterval").Count(defaultPollingSeconds))

	target := s.spec.Get("scaleTargetRef")
	s.out.ScaleTargetRef = autoscalingv2.CrossVersionObjectReference{
		APIVersion: cmp.Or(target.Get("apiVersion").Text(), "apps/v1"),
		Kind:       cmp.Or(target.Get("kind").Text(), "Deployment"),
		Name:       target.Get("name").Required(),
	}
	s.advanced(s.spec.Get("advanced"))
	s.triggers()
	s.bounds(switches.forceActive)
	s.fallback(s.spec.Get("fallback"))
	s.pause(switches)
}

func (s *scaledObject) advanced(advanced *ledger.Field) {
	config := advanced.Get("horizontalPodAutoscalerConfig")
	config.Get("behavior").Decode(&s.out.Behavior)
	config.Get("name").Drop("an Autoscaler makes no HPA")
	if restore := advanced.Get("restoreToOriginalReplicaCount"); restore.Bool(false) {
		restore.Drop("deleting an Autoscaler leaves the count as it is; deleting this ScaledObject will reset it, so set this to false first")
	}
	if formula := advanced.Get("scalingModifiers", "formula"); formula.Text() != "" {
		formula.Fail("Weir has no formula over several metrics, and without it the triggers would ask for other counts; " +
			"write it as one Prometheus query, or remove it to scale on the largest trigger")
	}
}

func (s *scaledObject) bounds(forceActive bool) {
	minField, idle := s.spec.Get("minReplicaCount"), s.spec.Get("idleReplicaCount")
	least := minField.Count(0)
	s.out.MaxReplicas = s.spec.Get("maxReplicaCount").Count(defaultMaxReplicas)
	if idle.Count(0) > 0 {
		idle.Drop("a workload can idle only at 0, so it stays at minReplicaCount")
	}
	sleeps := least == 0 || idle.Exists() && idle.Count(0) == 0
	switch {
	case forceActive:
		sleeps = false
	case sleeps && s.blind:
		sleeps = false
		minField.Note(ledger.Differs, "minReplicas is %d, since the trigger that was not carried could not wake the workload", max(least, 1))
	case !s.hasExternalMetric() && len(s.out.Floors) == 0:
		// KEDA, too, keeps a workload with only cpu and memory triggers awake.
		sleeps = false
	}
	cooldown, initial := s.spec.Get("cooldownPeriod"), s.spec.Get("initialCooldownPeriod")
	if !sleeps {
		s.out.MinReplicas = new(max(least, 1))
		cooldown.Drop("it applies only to the step to zero, and minReplicas is %d", *s.out.MinReplicas)
		initial.Drop("it applies only to the step to zero, and minReplicas is %d", *s.out.MinReplicas)
		if len(s.activation) > 0 {
			s.spec.Get("triggers").Note(ledger.NotCarried, "activation thresholds apply only at zero, and minReplicas is %d", *s.out.MinReplicas)
		}
		return
	}
	s.out.MinReplicas = new(int32(0))
	s.out.ScaleToZero = &scaler.ScaleToZero{
		// With no cooldown at all, the scale-down window would apply instead.
		Cooldown:   metav1.Duration{Duration: seconds(max(cooldown.Count(defaultCooldownSeconds), 1))},
		Activation: s.activation,
	}
	if least > 1 {
		s.out.ScaleToZero.MinActiveReplicas = least
	}
	if initial.Count(0) > 0 {
		initial.Drop("a new Autoscaler waits for its usual cooldown instead")
	}
}

func (s *scaledObject) hasExternalMetric() bool {
	for _, metric := range s.out.Metrics {
		if metric.External != nil {
			return true
		}
	}
	return false
}

func (s *scaledObject) fallback(fallback *ledger.Field) {
	if !fallback.Exists() {
		return
	}
	replicas, behavior := fallback.Get("replicas").Count(0), fallback.Get("behavior")
	after := time.Duration(fallback.Get("failureThreshold").Count(0)) * s.polling
	switch kind := cmp.Or(behavior.Text(), "static"); {
	case kind == "currentReplicas":
		// Weir keeps the count while a metric fails, with no fallback.
	case kind == "currentReplicasIfLower", replicas == 0:
		fallback.Drop("a failing metric never lowers the count; it stays where it is")
	case kind == "static", kind == "currentReplicasIfHigher":
		s.out.Fallback = &scaler.Fallback{After: metav1.Duration{Duration: after}, MinReplicas: replicas}
		if kind == "static" {
			fallback.Note(ledger.Differs, "after %s of failures it raises the count to %d, and never lowers it", after, replicas)
		}
	default:
		behavior.Fail("must be static, currentReplicas, currentReplicasIfHigher or currentReplicasIfLower")
	}
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }
