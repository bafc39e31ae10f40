// Package v1alpha1 defines the MetricSource resource.
//
// +kubebuilder:object:generate=true
// +groupName=weir.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of MetricSource.
var GroupVersion = schema.GroupVersion{Group: "weir.io", Version: "v1alpha1"}

// AddToScheme registers MetricSource with a scheme.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &MetricSource{}, &MetricSourceList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
