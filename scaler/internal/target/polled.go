package target

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/weir-autoscaler/weir/scaler/internal/kube"
	"github.com/weir-autoscaler/weir/scaler/internal/poll"
)

func (t *Target) startPolling(ctx context.Context, lanes poll.Lanes, interval time.Duration) {
	// Reads never overlap, so these need no lock.
	var last Scale
	var news bool
	read := func(ctx context.Context) (Scale, error) {
		scale, err := t.read(ctx, last)
		news, last = err != nil || !scale.sameAs(last), scale
		return scale, err
	}
	p := poll.Start(ctx, lanes, interval, read, func() {
		if news {
			t.changed()
		}
	})
	t.latest, t.Close = p.Latest, p.Stop
}

func (t *Target) read(ctx context.Context, last Scale) (Scale, error) {
	resource, err := t.resource(ctx)
	if err != nil {
		return Scale{}, err
	}
	scale, err := t.get(ctx, resource)
	if err != nil {
		return Scale{}, err
	}
	t.mu.Lock()
	if t.direct.UID != "" {
		last = t.direct
	}
	t.mu.Unlock()
	if scale.Manager = last.Manager; last.UID != "" && scale.Replicas != last.Replicas {
		scale.Manager = t.manager(ctx, resource)
	}
	return scale, nil
}

// manager names the last writer of a polled workload. The scale subresource does not say, and the
// workload itself is readable only where the operator has allowed it, so a failure means no name.
func (t *Target) manager(ctx context.Context, resource schema.GroupVersionResource) string {
	object, _ := kube.ReadJSON[metav1.PartialObjectMetadata](ctx, t.client.Get(resource.GroupVersion()).
		Namespace(t.ref.Namespace).Resource(resource.Resource).Name(t.ref.Name))
	return replicasManager(object.ManagedFields)
}
