package decide

import (
	"errors"
	"fmt"
	"math"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/resource"
)

// formula is one of the four ways from a reading to a count.
type formula int

const (
	// share divides a whole value by what one replica should have.
	share formula = iota
	// level scales the ready Pods by a whole value over its target.
	level
	// podMean scales the Pods by their mean value over the target.
	podMean
	// utilization scales the Pods by their use, as a percentage of their requests, over the target.
	utilization
)

// metric is one entry of spec.metrics.
type metric struct {
	spec      *autoscalingv2.MetricSpec
	name      string
	container string
	formula   formula
	// target is in thousandths, or a percentage for utilization.
	target int64
	// idleUpTo is the activation threshold.
	idleUpTo int64
}

func (m *metric) perPod() bool { return m.formula == podMean || m.formula == utilization }

// multiplies reports whether the proposal grows with the Pod count, and so feeds on itself.
func (m *metric) multiplies() bool { return m.formula != share }

func (m *metric) isResource() bool {
	return m.spec.Type == autoscalingv2.ResourceMetricSourceType || m.spec.Type == autoscalingv2.ContainerResourceMetricSourceType
}

// compileMetric picks the formula as the HPA does: by target.type for an Object metric, and by
// the field that is set for the others.
func compileMetric(spec *autoscalingv2.MetricSpec) (metric, error) {
	m := metric{spec: spec}
	var err error
	switch {
	case spec.Type == autoscalingv2.ObjectMetricSourceType && spec.Object != nil:
		m.name = spec.Object.Metric.Name
		err = m.wholeTarget("object", spec.Object.Target, spec.Object.Target.Type == autoscalingv2.AverageValueMetricType)
	case spec.Type == autoscalingv2.ExternalMetricSourceType && spec.External != nil:
		m.name = spec.External.Metric.Name
		target := spec.External.Target
		err = m.wholeTarget("external", target, target.AverageValue != nil ||
			(target.Value == nil && target.Type == autoscalingv2.AverageValueMetricType))
	case spec.Type == autoscalingv2.PodsMetricSourceType && spec.Pods != nil:
		m.name = spec.Pods.Metric.Name
		err = m.setTarget(podMean, "pods.target.averageValue", spec.Pods.Target.AverageValue)
	case spec.Type == autoscalingv2.ResourceMetricSourceType && spec.Resource != nil:
		m.name = string(spec.Resource.Name)
		err = m.resourceTarget("resource", spec.Resource.Target)
	case spec.Type == autoscalingv2.ContainerResourceMetricSourceType && spec.ContainerResource != nil:
		m.name, m.container = string(spec.ContainerResource.Name), spec.ContainerResource.Container
		err = m.resourceTarget("containerResource", spec.ContainerResource.Target)
	default:
		err = errors.New("type: must be Object, External, Pods, Resource or ContainerResource, with the field of that name set")
	}
	return m, err
}

func (m *metric) wholeTarget(field string, target autoscalingv2.MetricTarget, average bool) error {
	if average {
		return m.setTarget(share, field+".target.averageValue", target.AverageValue)
	}
	return m.setTarget(level, field+".target.value", target.Value)
}

func (m *metric) resourceTarget(field string, target autoscalingv2.MetricTarget) error {
	if target.AverageValue != nil {
		return m.setTarget(podMean, field+".target.averageValue", target.AverageValue)
	}
	if target.AverageUtilization == nil || *target.AverageUtilization <= 0 {
		return fmt.Errorf("%s.target.averageUtilization: must be above 0, unless averageValue is set", field)
	}
	m.formula, m.target = utilization, int64(*target.AverageUtilization)
	return nil
}

func (m *metric) setTarget(f formula, field string, target *resource.Quantity) error {
	if target == nil || target.Sign() <= 0 {
		return fmt.Errorf("%s: must be set and above 0", field)
	}
	m.formula, m.target = f, QuantityMilli(*target)
	return nil
}

// QuantityMilli converts a quantity to thousandths, rounding up and saturating at the limits of int64.
func QuantityMilli(q resource.Quantity) int64 {
	if value := q.AsApproximateFloat64(); math.Abs(value) >= float64(resource.MaxMilliValue) {
		return Milli(value)
	}
	return q.MilliValue()
}
