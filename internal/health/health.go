// Package health reads conditions, so that the scaler and the command line agree on which are bad news.
package health

import (
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
)

// Troubled reports whether a condition of an Autoscaler or an HPA calls for attention.
func Troubled(c autoscalingv2.HorizontalPodAutoscalerCondition) bool {
	switch c.Type {
	case autoscalingv2.AbleToScale, autoscalingv2.ScalingActive, v1alpha1.ConditionHeld:
		return c.Status == corev1.ConditionFalse
	case autoscalingv2.ScalingLimited, autoscalingv2.ScaledToZero:
		return false
	}
	return c.Status == corev1.ConditionTrue
}
