package oracle

import (
	"fmt"
	"math/rand/v2"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"
)

// dice is the seeded source of everything in one history.
type dice struct{ *rand.Rand }

func (d dice) chance(p float64) bool { return d.Float64() < p }

func (d dice) between(low, high int32) int32 { return low + d.Int32N(high-low+1) }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) spec() autoscalingv2.HorizontalPodAutoscalerSpec {
	spec := autoscalingv2.HorizontalPodAutoscalerSpec{
		ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: "target"},
	}
	for i := range pick(d, 0, 1, 1, 1, 1, 2, 2, 2, 3, 4) {
		spec.Metrics = append(spec.Metrics, d.metric(i))
	}
	d.bounds(&spec)
	if d.chance(0.65) {
		spec.Behavior = &autoscalingv2.HorizontalPodAutoscalerBehavior{ScaleUp: d.rules(), ScaleDown: d.rules()}
	}
	return spec
}

func (d dice) bounds(spec *autoscalingv2.HorizontalPodAutoscalerSpec) {
	spec.MinReplicas = pick(d, nil, ptr.To[int32](1), new(d.between(2, 6)))
	for _, m := range spec.Metrics {
		if (m.Object != nil || m.External != nil) && d.chance(0.4) {
			spec.MinReplicas = ptr.To[int32](0)
		}
	}
	spec.MaxReplicas = max(ptr.Deref(spec.MinReplicas, 1), d.between(1, pick[int32](d, 8, 20, 60)))
}

// edit changes a spec as its owner might. Windows and periods stay: what upstream remembers
// beyond them depends on which slots of its arrays it happened to reuse.
func (d dice) edit(spec *autoscalingv2.HorizontalPodAutoscalerSpec) {
	if len(spec.Metrics) > 0 && d.chance(0.5) {
		i := d.IntN(len(spec.Metrics))
		spec.Metrics[i] = d.metric(i)
	}
	d.bounds(spec)
	if spec.Behavior == nil {
		return
	}
	if rules := pick(d, spec.Behavior.ScaleUp, spec.Behavior.ScaleDown); rules != nil {
		fresh := d.fullRules()
		rules.Tolerance, rules.SelectPolicy = fresh.Tolerance, fresh.SelectPolicy
		for i := range rules.Policies {
			rules.Policies[i].Value = d.between(1, 60)
		}
	}
}

func (d dice) metric(i int) autoscalingv2.MetricSpec {
	id := autoscalingv2.MetricIdentifier{Name: fmt.Sprint("metric", i)}
	quantity := new(resource.MustParse(pick(d, "1", "10", "300", "250m", "7m", "0.0001", "1500", "64Mi")))
	average := autoscalingv2.MetricTarget{Type: autoscalingv2.AverageValueMetricType, AverageValue: quantity}
	whole := pick(d, average, autoscalingv2.MetricTarget{Type: autoscalingv2.ValueMetricType, Value: quantity})
	utilization := autoscalingv2.MetricTarget{Type: autoscalingv2.UtilizationMetricType, AverageUtilization: new(pick(d, 50, 80, d.between(1, 250)))}
	use, name := pick(d, average, utilization, utilization), pick(d, corev1.ResourceCPU, corev1.ResourceCPU, corev1.ResourceMemory)
	switch d.IntN(6) {
	case 0:
		return autoscalingv2.MetricSpec{Type: autoscalingv2.PodsMetricSourceType, Pods: &autoscalingv2.PodsMetricSource{Metric: id, Target: average}}
	case 1:
		return autoscalingv2.MetricSpec{Type: autoscalingv2.ResourceMetricSourceType, Resource: &autoscalingv2.ResourceMetricSource{Name: name, Target: use}}
	case 2:
		return autoscalingv2.MetricSpec{Type: autoscalingv2.ContainerResourceMetricSourceType,
			ContainerResource: &autoscalingv2.ContainerResourceMetricSource{Name: name, Container: pick(d, "app", "app", "proxy"), Target: use}}
	case 3:
		return autoscalingv2.MetricSpec{Type: autoscalingv2.ObjectMetricSourceType, Object: &autoscalingv2.ObjectMetricSource{
			Metric: id, Target: whole, DescribedObject: autoscalingv2.CrossVersionObjectReference{APIVersion: "v1", Kind: "Service", Name: "front"}}}
	}
	return autoscalingv2.MetricSpec{Type: autoscalingv2.ExternalMetricSourceType, External: &autoscalingv2.ExternalMetricSource{Metric: id, Target: whole}}
}

func (d dice) rules() *autoscalingv2.HPAScalingRules {
	if d.chance(0.2) {
		return nil
	}
	return d.fullRules()
}

func (d dice) fullRules() *autoscalingv2.HPAScalingRules {
	rules := &autoscalingv2.HPAScalingRules{}
	if d.chance(0.8) {
		rules.StabilizationWindowSeconds = new(pick(d, 0, 0, 15, 30, 60, 300, d.between(1, 400)))
	}
	if d.chance(0.6) {
		rules.SelectPolicy = new(pick(d, autoscalingv2.MaxChangePolicySelect, autoscalingv2.MinChangePolicySelect))
	}
	if d.chance(0.04) {
		rules.SelectPolicy = new(autoscalingv2.DisabledPolicySelect)
	}
	if d.chance(0.3) {
		rules.Tolerance = new(resource.MustParse(pick(d, "0", "0.01", "0.05", "0.2", "0.5")))
	}
	for range d.IntN(4) {
		policy := autoscalingv2.HPAScalingPolicy{Type: autoscalingv2.PodsScalingPolicy, Value: d.between(1, 8)}
		if d.chance(0.5) {
			policy = autoscalingv2.HPAScalingPolicy{Type: autoscalingv2.PercentScalingPolicy, Value: pick(d, 10, 50, 80, 100, d.between(1, 300))}
		}
		policy.PeriodSeconds = pick(d, 15, 30, 60, 120, d.between(1, 400))
		rules.Policies = append(rules.Policies, policy)
	}
	return rules
}

// targetOf returns a metric's target, and the key under which its samples are kept.
func targetOf(m autoscalingv2.MetricSpec) (autoscalingv2.MetricTarget, string) {
	switch {
	case m.Object != nil:
		return m.Object.Target, m.Object.Metric.Name
	case m.External != nil:
		return m.External.Target, m.External.Metric.Name
	case m.Pods != nil:
		return m.Pods.Target, m.Pods.Metric.Name
	case m.Resource != nil:
		return m.Resource.Target, resourceKey(m.Resource.Name, "")
	}
	return m.ContainerResource.Target, resourceKey(m.ContainerResource.Name, m.ContainerResource.Container)
}

func resourceKey(name corev1.ResourceName, container string) string {
	return string(name) + "/" + container
}

// milli is a target in thousandths, or a percentage.
func milli(target autoscalingv2.MetricTarget) float64 {
	switch {
	case target.Value != nil:
		return float64(target.Value.MilliValue())
	case target.AverageValue != nil:
		return float64(target.AverageValue.MilliValue())
	}
	return float64(*target.AverageUtilization)
}
