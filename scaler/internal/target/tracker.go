package target

import (
	"context"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/weir-autoscaler/weir/scaler/internal/kube"
	"github.com/weir-autoscaler/weir/scaler/internal/poll"
)

// Tracker opens targets. It starts the watch of a kind when that kind is first named.
type Tracker struct {
	ctx      context.Context
	client   *kube.Client
	interval time.Duration
	lanes    poll.Lanes

	mu      sync.Mutex
	mirrors map[schema.GroupKind]kube.Mirror
	open    map[Ref][]*Target
}

// NewTracker returns a tracker that runs until ctx ends, and polls at interval what it cannot watch.
func NewTracker(ctx context.Context, client *kube.Client, interval time.Duration) *Tracker {
	return &Tracker{
		ctx: ctx, client: client, interval: interval, lanes: poll.NewLanes(),
		mirrors: map[schema.GroupKind]kube.Mirror{}, open: map[Ref][]*Target{},
	}
}

// Warm starts the watch that a kind needs, if any, so that a standby can take over at once.
func (tr *Tracker) Warm(kind schema.GroupKind) (mirror kube.Mirror, watched bool) {
	how, watched := watchedKinds[kind]
	if !watched {
		return mirror, false
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if mirror, ok := tr.mirrors[kind]; ok {
		return mirror, true
	}
	mirror = kube.Watch(tr.ctx, tr.client, how.resource, how.example, slimWorkload, func(before, after *workload) {
		if before == nil || after == nil || !before.scale.sameAs(after.scale) {
			tr.notify(kind, before, after)
		}
	})
	tr.mirrors[kind] = mirror
	go tr.notifyWhenSynced(kind, mirror)
	return mirror, true
}

// Open follows a workload. changed must not block.
func (tr *Tracker) Open(ref Ref, changed func()) *Target {
	t := &Target{ref: ref, client: tr.client, changed: changed}
	mirror, watched := tr.Warm(ref.GroupKind)
	if !watched {
		t.startPolling(tr.ctx, tr.lanes, tr.interval)
		return t
	}
	key := ref.Namespace + "/" + ref.Name
	t.latest = func(time.Time) (Scale, error) {
		select {
		case <-mirror.Synced:
		default:
			return Scale{}, poll.ErrPending
		}
		if object, found, _ := mirror.GetByKey(key); found {
			return object.(*workload).scale, nil
		}
		return Scale{}, apierrors.NewNotFound(watchedKinds[ref.GroupKind].resource.GroupResource(), ref.Name)
	}
	t.Close = func() { tr.close(t) }
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.open[ref] = append(tr.open[ref], t)
	return t
}

func (tr *Tracker) close(t *Target) {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.open[t.ref] = slices.DeleteFunc(tr.open[t.ref], func(other *Target) bool { return other == t })
	if len(tr.open[t.ref]) == 0 {
		delete(tr.open, t.ref)
	}
}

func (tr *Tracker) notify(kind schema.GroupKind, before, after *workload) {
	if after == nil {
		after = before
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for _, t := range tr.open[Ref{kind, after.Namespace, after.Name}] {
		t.changed()
	}
}

func (tr *Tracker) notifyWhenSynced(kind schema.GroupKind, mirror kube.Mirror) {
	select {
	case <-mirror.Synced:
	case <-tr.ctx.Done():
		return
	}
	tr.mu.Lock()
	defer tr.mu.Unlock()
	for ref, targets := range tr.open {
		if ref.GroupKind == kind {
			for _, t := range targets {
				t.changed()
			}
		}
	}
}
