package controller

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"slices"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
	"github.com/weir-autoscaler/weir/scaler/internal/kube"
	"github.com/weir-autoscaler/weir/scaler/internal/target"
)

// owners knows who claims each target. An HPA comes first, and then the oldest Autoscaler.
type owners struct {
	hpas        map[target.Ref][]string
	autoscalers map[target.Ref][]*autoscaler
	arrivals    int
}

// rank orders the Autoscalers of one target. Creation times are whole seconds, so ties are
// common: one that had already given way loses, and then the one that was seen later.
type rank struct {
	created          int64
	gaveWay, arrival int
}

func newOwners() owners {
	return owners{hpas: map[target.Ref][]string{}, autoscalers: map[target.Ref][]*autoscaler{}}
}

func (o *owners) rankOf(object *kube.Autoscaler) rank {
	o.arrivals++
	r := rank{created: object.CreationTimestamp.Unix(), arrival: o.arrivals}
	if bytes.Contains(object.Status, []byte(`"`+v1alpha1.ConditionOwnershipConflict+`"`)) {
		r.gaveWay = 1
	}
	return r
}

func byRank(a, b *autoscaler) int {
	return cmp.Or(cmp.Compare(a.rank.created, b.rank.created), cmp.Compare(a.rank.gaveWay, b.rank.gaveWay), cmp.Compare(a.rank.arrival, b.rank.arrival))
}

// rival names whoever owns an Autoscaler's target in its place, or is empty.
func (o *owners) rival(a *autoscaler) string {
	if a.spec.observe {
		return ""
	}
	if names := o.hpas[a.spec.ref]; len(names) > 0 {
		return "HorizontalPodAutoscaler " + names[0]
	}
	if first := o.autoscalers[a.spec.ref][0]; first != a {
		return "the older Autoscaler " + first.object.Name
	}
	return ""
}

func conflictWith(rival string, ref target.Ref) problem {
	return problem{ownershipConflict, fmt.Sprintf("%s owns %s, so it is left alone; delete one of the two, or set mode: Observe", rival, ref)}
}

func (c *Controller) claim(a *autoscaler) {
	if a.spec.policy != nil && !a.spec.observe {
		insert(c.owners.autoscalers, a.spec.ref, a, byRank)
		c.wakeClaimants(a.spec.ref)
	}
}

func (c *Controller) release(a *autoscaler) {
	remove(c.owners.autoscalers, a.spec.ref, a)
	c.wakeClaimants(a.spec.ref)
}

func (c *Controller) wakeClaimants(ref target.Ref) {
	for _, a := range c.owners.autoscalers[ref] {
		a.overtake()
		c.wake(a)
	}
}

type hpa struct {
	metav1.ObjectMeta
	ref target.Ref
}

func slimHPA(full *autoscalingv2.HorizontalPodAutoscaler) *hpa {
	ref := full.Spec.ScaleTargetRef
	kind := schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind()
	return &hpa{kube.Identity(&full.ObjectMeta), target.Ref{GroupKind: kind, Namespace: full.Namespace, Name: ref.Name}}
}

func (c *Controller) watchHPAs(ctx context.Context) kube.Mirror {
	resource := autoscalingv2.SchemeGroupVersion.WithResource("horizontalpodautoscalers")
	return kube.Watch(ctx, c.client, resource, &autoscalingv2.HorizontalPodAutoscaler{}, slimHPA, func(before, after *hpa) {
		if before != nil && after != nil && before.ref == after.ref {
			return
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if before != nil {
			remove(c.owners.hpas, before.ref, before.Name)
			c.wakeClaimants(before.ref)
		}
		if after != nil {
			insert(c.owners.hpas, after.ref, after.Name, cmp.Compare)
			c.wakeClaimants(after.ref)
		}
	})
}

func insert[T any](lists map[target.Ref][]T, ref target.Ref, item T, order func(a, b T) int) {
	i, _ := slices.BinarySearchFunc(lists[ref], item, order)
	lists[ref] = slices.Insert(lists[ref], i, item)
}

func remove[T comparable](lists map[target.Ref][]T, ref target.Ref, item T) {
	if lists[ref] = slices.DeleteFunc(lists[ref], func(other T) bool { return other == item }); len(lists[ref]) == 0 {
		delete(lists, ref)
	}
}
