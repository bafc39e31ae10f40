// Package target keeps the scale of each workload in memory, and writes it.
//
// Deployments, StatefulSets and ReplicaSets are watched. Any other kind is polled through
// its scale subresource, because to watch it would take the right to read every resource.
package target

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	autoscalingv1 "k8s.io/api/autoscaling/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/resourceversion"

	"github.com/weir-autoscaler/weir/scaler/internal/kube"
	"github.com/weir-autoscaler/weir/scaler/internal/poll"
)

// ErrChanged means that a write was dropped, because someone else changed the count first.
var ErrChanged = errors.New("the count changed since it was read")

// Ref names a workload.
type Ref struct {
	schema.GroupKind
	Namespace, Name string
}

func (r Ref) String() string { return r.Kind + "/" + r.Name }

// Scale is what the scaler knows of a workload.
type Scale struct {
	UID             types.UID
	ResourceVersion string
	// Replicas is the count in the spec.
	Replicas, StatusReplicas int32
	Selector                 string
	// Manager is the field manager that owns the count, if one is on record.
	Manager string
}

// Target is one reader's view of a workload.
type Target struct {
	ref     Ref
	client  *kube.Client
	changed func()
	latest  func(now time.Time) (Scale, error)
	// Close ends the notifications and any polling.
	Close func()

	mu sync.Mutex
	// direct is what the last write saw. It stands in until the watch or the poll catches up.
	direct Scale
}

// Current returns the newest scale known. Its error is poll.ErrPending until the first read ends.
func (t *Target) Current(now time.Time) (Scale, error) {
	scale, err := t.latest(now)
	if err != nil {
		return Scale{}, err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.direct.UID == scale.UID {
		if order, err := resourceversion.CompareResourceVersion(t.direct.ResourceVersion, scale.ResourceVersion); err == nil && order > 0 {
			return t.direct, nil
		}
	}
	t.direct = Scale{}
	return scale, nil
}

// Write sets the count, provided that it is still the one in from. That is one request,
// unless something else about the workload has changed meanwhile, such as its status.
func (t *Target) Write(ctx context.Context, from Scale, replicas int32) error {
	ctx, cancel := context.WithTimeout(ctx, poll.Timeout)
	defer cancel()
	resource, err := t.resource(ctx)
	if err != nil {
		return err
	}
	for version, tries := from.ResourceVersion, 1; ; tries++ {
		scale := &autoscalingv1.Scale{
			ObjectMeta: metav1.ObjectMeta{Namespace: t.ref.Namespace, Name: t.ref.Name, UID: from.UID, ResourceVersion: version},
			Spec:       autoscalingv1.ScaleSpec{Replicas: replicas},
		}
		err := t.client.UpdateScale(ctx, resource, scale)
		if err == nil {
			t.remember(fromAPI(scale, kube.FieldManager))
		}
		if !apierrors.IsConflict(err) || tries == 5 {
			return err
		}
		now, err := t.get(ctx, resource)
		if err != nil {
			return err
		}
		if now.UID != from.UID || now.Replicas != from.Replicas {
			// A watch is about to bring the same news, with the writer's name.
			if _, watched := watchedKinds[t.ref.GroupKind]; !watched {
				now.Manager = t.manager(ctx, resource)
				t.remember(now)
			}
			return ErrChanged
		}
		version = now.ResourceVersion
	}
}

func (t *Target) remember(scale Scale) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.direct = scale
}

func (t *Target) resource(ctx context.Context) (schema.GroupVersionResource, error) {
	if kind, ok := watchedKinds[t.ref.GroupKind]; ok {
		return kind.resource, nil
	}
	resource, err := t.client.ResourceFor(ctx, t.ref.GroupKind)
	switch {
	case err != nil:
	case !resource.Namespaced:
		err = fmt.Errorf("%s is cluster-scoped, and an Autoscaler scales only within its namespace", t.ref.GroupKind)
	case !resource.Scalable:
		err = fmt.Errorf("%s has no scale subresource", t.ref.GroupKind)
	}
	return resource.GroupVersionResource, err
}

func (t *Target) get(ctx context.Context, resource schema.GroupVersionResource) (Scale, error) {
	scale, err := kube.ReadJSON[autoscalingv1.Scale](ctx, t.client.Get(resource.GroupVersion()).
		Namespace(t.ref.Namespace).Resource(resource.Resource).Name(t.ref.Name).SubResource("scale"))
	return fromAPI(&scale, ""), err
}

func fromAPI(scale *autoscalingv1.Scale, manager string) Scale {
	return Scale{
		UID: scale.UID, ResourceVersion: scale.ResourceVersion, Manager: manager,
		Replicas: scale.Spec.Replicas, StatusReplicas: scale.Status.Replicas, Selector: scale.Status.Selector,
	}
}

// sameAs ignores changes that bear on no decision.
func (s Scale) sameAs(other Scale) bool {
	s.ResourceVersion, s.Manager = other.ResourceVersion, other.Manager
	return s == other
}
