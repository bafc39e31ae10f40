package target

import (
	"encoding/json"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/weir-autoscaler/weir/scaler/internal/kube"
)

var watchedKinds = map[schema.GroupKind]struct {
	resource schema.GroupVersionResource
	example  runtime.Object
}{
	{Group: "apps", Kind: "Deployment"}:  {appsv1.SchemeGroupVersion.WithResource("deployments"), &appsv1.Deployment{}},
	{Group: "apps", Kind: "StatefulSet"}: {appsv1.SchemeGroupVersion.WithResource("statefulsets"), &appsv1.StatefulSet{}},
	{Group: "apps", Kind: "ReplicaSet"}:  {appsv1.SchemeGroupVersion.WithResource("replicasets"), &appsv1.ReplicaSet{}},
}

// workload is all that is kept of a watched object.
type workload struct {
	metav1.ObjectMeta
	scale Scale
}

func slimWorkload(object runtime.Object) *workload {
	switch o := object.(type) {
	case *appsv1.Deployment:
		return newWorkload(&o.ObjectMeta, o.Spec.Replicas, o.Status.Replicas, o.Spec.Selector)
	case *appsv1.StatefulSet:
		return newWorkload(&o.ObjectMeta, o.Spec.Replicas, o.Status.Replicas, o.Spec.Selector)
	case *appsv1.ReplicaSet:
		return newWorkload(&o.ObjectMeta, o.Spec.Replicas, o.Status.Replicas, o.Spec.Selector)
	}
	return &workload{}
}

func newWorkload(meta *metav1.ObjectMeta, replicas *int32, statusReplicas int32, selector *metav1.LabelSelector) *workload {
	w := &workload{ObjectMeta: kube.Identity(meta), scale: Scale{
		UID: meta.UID, ResourceVersion: meta.ResourceVersion, Manager: replicasManager(meta.ManagedFields),
		Replicas: ptr.Deref(replicas, 1), StatusReplicas: statusReplicas,
	}}
	// The API server has validated the selector.
	if parsed, err := metav1.LabelSelectorAsSelector(selector); err == nil {
		w.scale.Selector = parsed.String()
	}
	return w
}

// replicasManager returns the field manager that owns the count. A write that changes the count
// takes it from all others, so at the moment of a change there is one, or none on record.
func replicasManager(entries []metav1.ManagedFieldsEntry) string {
	for _, entry := range entries {
		if entry.Subresource == "scale" {
			return entry.Manager
		}
		if entry.Subresource != "" || entry.FieldsV1 == nil {
			continue
		}
		var fields struct {
			Spec struct {
				Replicas *struct{} `json:"f:replicas"`
			} `json:"f:spec"`
		}
		if json.Unmarshal(entry.FieldsV1.GetRawBytes(), &fields) == nil && fields.Spec.Replicas != nil {
			return entry.Manager
		}
	}
	return ""
}
