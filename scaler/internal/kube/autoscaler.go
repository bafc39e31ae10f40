package kube

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	"github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
)

// Autoscaler is an Autoscaler whose spec and status are still JSON. One that cannot be
// decoded then fails alone, where a typed watch would fail for all of them.
type Autoscaler struct {
	metav1.ObjectMeta
	Spec, Status json.RawMessage
	// Hold is the value of the hold annotation.
	Hold string
}

// WatchAutoscalers mirrors every Autoscaler.
func (c *Client) WatchAutoscalers(ctx context.Context, changed func(before, after *Autoscaler)) Mirror {
	slim := func(a *wireAutoscaler) *Autoscaler {
		return &Autoscaler{ObjectMeta: Identity(&a.ObjectMeta), Spec: a.Spec, Status: a.Status, Hold: a.Annotations[v1alpha1.HoldAnnotation]}
	}
	return Watch(ctx, c, v1alpha1.GroupVersion.WithResource("autoscalers"), &wireAutoscaler{}, slim, changed)
}

// ReplaceStatus writes an Autoscaler's whole status, unless it has been replaced by another of
// the same name. With ifUnchanged, any change since a was read is a conflict.
func (c *Client) ReplaceStatus(ctx context.Context, a *Autoscaler, status *v1alpha1.AutoscalerStatus, ifUnchanged bool) error {
	body, err := json.Marshal(status)
	if err != nil {
		return err
	}
	precondition := fmt.Sprintf(`{"op":"test","path":"/metadata/uid","value":%q}`, a.UID)
	if ifUnchanged {
		precondition = fmt.Sprintf(`{"op":"replace","path":"/metadata/resourceVersion","value":%q}`, a.ResourceVersion)
	}
	patch := fmt.Appendf(nil, `[%s,{"op":"add","path":"/status","value":%s}]`, precondition, body)
	return write(ctx, c.rest.Patch(types.JSONPatchType).AbsPath(Path(v1alpha1.GroupVersion)).
		Namespace(a.Namespace).Resource("autoscalers").Name(a.Name).SubResource("status").Body(patch)).Error()
}

type wireAutoscaler struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec   json.RawMessage `json:"spec"`
	Status json.RawMessage `json:"status"`
}

func (a *wireAutoscaler) DeepCopyObject() runtime.Object {
	return &wireAutoscaler{a.TypeMeta, *a.DeepCopy(), slices.Clone(a.Spec), slices.Clone(a.Status)}
}

type wireAutoscalerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []wireAutoscaler `json:"items"`
}

func (l *wireAutoscalerList) DeepCopyObject() runtime.Object {
	copied := &wireAutoscalerList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy()}
	for i := range l.Items {
		copied.Items = append(copied.Items, *l.Items[i].DeepCopyObject().(*wireAutoscaler))
	}
	return copied
}

func addAutoscaler(scheme *runtime.Scheme) error {
	scheme.AddKnownTypeWithName(v1alpha1.GroupVersion.WithKind("Autoscaler"), &wireAutoscaler{})
	scheme.AddKnownTypeWithName(v1alpha1.GroupVersion.WithKind("AutoscalerList"), &wireAutoscalerList{})
	metav1.AddToGroupVersion(scheme, v1alpha1.GroupVersion)
	return nil
}
