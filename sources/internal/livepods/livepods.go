// Package livepods lists the Pods that a reading can belong to.
package livepods

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/weir-autoscaler/weir/sources/internal/collect"
)

// Cache is the process's one cache of Pods. Its informer starts with the first
// List, which waits until it is filled.
type Cache interface {
	List(ctx context.Context, list client.ObjectList, opts ...client.ListOption) error
}

// List returns the selected Pods that have not ended and are not being
// deleted. The caller must not change them.
func List(ctx context.Context, cache Cache, namespace string, selector labels.Selector) ([]corev1.Pod, error) {
	var list corev1.PodList
	err := cache.List(ctx, &list, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: selector}, client.UnsafeDisableDeepCopy)
	if err != nil {
		return nil, collect.Fail(collect.Unreachable, "Weir has not been able to list Pods: check the Kubernetes API server, and Weir's right to list and watch them")
	}
	return slices.DeleteFunc(list.Items, func(pod corev1.Pod) bool {
		return pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
	}), nil
}

// Ready reports whether a Pod takes traffic.
func Ready(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
