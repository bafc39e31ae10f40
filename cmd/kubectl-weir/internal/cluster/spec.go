package cluster

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
)

// Reference writes a target as Kind/name.
func Reference(ref autoscalingv2.CrossVersionObjectReference) string {
	return ref.Kind + "/" + ref.Name
}

// Identifier returns the name and selector of a metric, or nil for CPU and memory.
func Identifier(metric autoscalingv2.MetricSpec) *autoscalingv2.MetricIdentifier {
	switch {
	case metric.External != nil:
		return &metric.External.Metric
	case metric.Object != nil:
		return &metric.Object.Metric
	case metric.Pods != nil:
		return &metric.Pods.Metric
	}
	return nil
}

// Target returns a metric's target.
func Target(metric autoscalingv2.MetricSpec) autoscalingv2.MetricTarget {
	switch {
	case metric.External != nil:
		return metric.External.Target
	case metric.Object != nil:
		return metric.Object.Target
	case metric.Pods != nil:
		return metric.Pods.Target
	case metric.Resource != nil:
		return metric.Resource.Target
	case metric.ContainerResource != nil:
		return metric.ContainerResource.Target
	}
	return autoscalingv2.MetricTarget{}
}

// IsUtilization reports whether a metric's target is a percentage of requests.
func IsUtilization(metric autoscalingv2.MetricSpec) bool {
	return Identifier(metric) == nil && Target(metric).AverageValue == nil
}

// IsShared reports whether a metric is one value that the HPA divides among the replicas.
// For an Object metric the HPA goes by the target's type, and for an External one by the field that is set.
func IsShared(metric autoscalingv2.MetricSpec) bool {
	target := Target(metric)
	return metric.External != nil && target.AverageValue != nil || metric.Object != nil && target.Type == autoscalingv2.AverageValueMetricType
}
