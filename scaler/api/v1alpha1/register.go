// Package v1alpha1 defines the Autoscaler resource of the weir.io group.
//
// +kubebuilder:object:generate=true
// +groupName=weir.io
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the group and version of the Autoscaler resource.
var GroupVersion = schema.GroupVersion{Group: "weir.io", Version: "v1alpha1"}

// AddToScheme registers Autoscaler and AutoscalerList.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, &Autoscaler{}, &AutoscalerList{})
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}
