package hpa

import (
	"strings"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/convert/ledger"
)

// autoscaling/v1 keeps in annotations what it has no field for.
const annotationPrefix = "autoscaling.alpha.kubernetes.io/"

// legacySpec reads autoscaling/v1 and v2beta1, which spell a metric alike.
func legacySpec(field, annotations *ledger.Field) autoscalingv2.HorizontalPodAutoscalerSpec {
	var spec autoscalingv2.HorizontalPodAutoscalerSpec
	field.Get("scaleTargetRef").Decode(&spec.ScaleTargetRef)
	field.Get("minReplicas").Decode(&spec.MinReplicas)
	field.Get("maxReplicas").Decode(&spec.MaxReplicas)

	for _, list := range []*ledger.Field{field.Get("metrics"), annotations.Get(annotationPrefix + "metrics").Embedded()} {
		for _, item := range list.Items() {
			var old autoscalingv1.MetricSpec
			item.Decode(&old)
			spec.Metrics = append(spec.Metrics, metric(old))
		}
	}
	if cpu := field.Get("targetCPUUtilizationPercentage"); cpu.Exists() {
		spec.Metrics = append(spec.Metrics, metric(autoscalingv1.MetricSpec{
			Type:     autoscalingv1.ResourceMetricSourceType,
			Resource: &autoscalingv1.ResourceMetricSource{Name: "cpu", TargetAverageUtilization: new(cpu.Count(0))},
		}))
	}
	if behavior := annotations.Get(annotationPrefix + "behavior").Embedded(); behavior.Exists() {
		spec.Behavior = &autoscalingv2.HorizontalPodAutoscalerBehavior{
			ScaleUp:   rules(anyCase(behavior, "scaleUp")),
			ScaleDown: rules(anyCase(behavior, "scaleDown")),
		}
	}
	return spec
}

// anyCase finds a key of the behavior annotation, which the API server writes with capitals.
func anyCase(mapping *ledger.Field, key string) *ledger.Field {
	for _, written := range mapping.Keys() {
		if strings.EqualFold(written, key) {
			return mapping.Get(written)
		}
	}
	return mapping.Get(key)
}

func rules(field *ledger.Field) *autoscalingv2.HPAScalingRules {
	if !field.Exists() {
		return nil
	}
	var r autoscalingv2.HPAScalingRules
	anyCase(field, "stabilizationWindowSeconds").Decode(&r.StabilizationWindowSeconds)
	anyCase(field, "selectPolicy").Decode(&r.SelectPolicy)
	if tolerance := anyCase(field, "tolerance"); tolerance.Exists() {
		r.Tolerance = tolerance.Quantity("0")
	}
	for _, policy := range anyCase(field, "policies").Items() {
		r.Policies = append(r.Policies, autoscalingv2.HPAScalingPolicy{
			Type:          autoscalingv2.HPAScalingPolicyType(anyCase(policy, "type").Required()),
			Value:         anyCase(policy, "value").Count(0),
			PeriodSeconds: anyCase(policy, "periodSeconds").Count(0),
		})
	}
	return &r
}

func metric(old autoscalingv1.MetricSpec) autoscalingv2.MetricSpec {
	spec := autoscalingv2.MetricSpec{Type: autoscalingv2.MetricSourceType(old.Type)}
	if m := old.Resource; m != nil {
		spec.Resource = &autoscalingv2.ResourceMetricSource{Name: m.Name, Target: target(m.TargetAverageUtilization, m.TargetAverageValue, nil)}
	}
	if m := old.ContainerResource; m != nil {
		spec.ContainerResource = &autoscalingv2.ContainerResourceMetricSource{
			Name: m.Name, Container: m.Container, Target: target(m.TargetAverageUtilization, m.TargetAverageValue, nil),
		}
	}
	if m := old.Pods; m != nil {
		spec.Pods = &autoscalingv2.PodsMetricSource{
			Metric: autoscalingv2.MetricIdentifier{Name: m.MetricName, Selector: m.Selector},
			Target: target(nil, &m.TargetAverageValue, nil),
		}
	}
	if m := old.Object; m != nil {
		spec.Object = &autoscalingv2.ObjectMetricSource{
			DescribedObject: autoscalingv2.CrossVersionObjectReference(m.Target),
			Metric:          autoscalingv2.MetricIdentifier{Name: m.MetricName, Selector: m.Selector},
			Target:          target(nil, m.AverageValue, &m.TargetValue),
		}
	}
	if m := old.External; m != nil {
		spec.External = &autoscalingv2.ExternalMetricSource{
			Metric: autoscalingv2.MetricIdentifier{Name: m.MetricName, Selector: m.MetricSelector},
			Target: target(nil, m.TargetAverageValue, m.TargetValue),
		}
	}
	return spec
}

func target(utilization *int32, average, value *resource.Quantity) autoscalingv2.MetricTarget {
	t := autoscalingv2.MetricTarget{Type: autoscalingv2.ValueMetricType, AverageUtilization: utilization, AverageValue: average, Value: value}
	if utilization != nil {
		t.Type = autoscalingv2.UtilizationMetricType
	} else if average != nil {
		t.Type = autoscalingv2.AverageValueMetricType
	}
	return t
}
