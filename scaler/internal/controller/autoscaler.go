package controller

import (
	"cmp"
	"encoding/json"
	"fmt"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
	"github.com/weir-autoscaler/weir/scaler/internal/decide"
	"github.com/weir-autoscaler/weir/scaler/internal/kube"
	"github.com/weir-autoscaler/weir/scaler/internal/target"
)

// autoscaler is all that is known of one Autoscaler.
type autoscaler struct {
	object *kube.Autoscaler
	spec   spec
	hold   *v1alpha1.Hold
	// holdErr is why the hold annotation is ignored.
	holdErr error
	rank    rank
	deleted bool
	// wantsPods is set while a change of the Pods calls for an evaluation.
	wantsPods atomic.Bool
	// term is nil until the leader's first evaluation.
	*term
}

// term is what the leader alone knows of an Autoscaler. It is dropped with the lease.
type term struct {
	inputs inputs
	memory memory
	// current says that the last evaluation ran to its end, and nothing has overtaken it.
	current bool
	// problem is why the last evaluation made no decision, or a blind one.
	problem problem
	// observation and decision are those of the last evaluation, if decided.
	decided     bool
	observation decide.Observation
	decision    decide.Decision
	next        alarm
	scaling     scaling
	report      report
}

// spec is what the controller needs of one generation of the spec.
type spec struct {
	// policy is nil if the spec is invalid.
	policy       *decide.Policy
	invalid      error
	ref          target.Ref
	observe      bool
	deletionCost *v1alpha1.PodDeletionCost
	maxReplicas  int32
	// longestPeriod is how long a change of the count bears on the scaling policies.
	longestPeriod time.Duration
}

// memory is what is known of the past of one target. Status carries it across a fail-over.
type memory struct {
	history decide.History
	uid     types.UID
	// replicas is the count last seen or written, if seen.
	replicas int32
	seen     bool
	// inCharge says that this Autoscaler has been the target's owner, so it no longer adopts it at zero.
	inCharge bool
	// ownsZero says that a count of zero is this Autoscaler's doing, or is about to be.
	ownsZero   bool
	lastScale  time.Time
	decisions  []v1alpha1.Decision
	others     others
	throughput *v1alpha1.Throughput
}

// problem is an obstacle that decide does not know of. Its zero value is none.
type problem struct{ reason, message string }

// The reasons of problems. All but the first two are the HPA's.
const (
	invalidSpec       = "InvalidSpec"
	ownershipConflict = "OwnershipConflict"
	failedGetScale    = "FailedGetScale"
	invalidSelector   = "InvalidSelector"
	ambiguousSelector = "AmbiguousSelector"
)

func (a *autoscaler) name() types.NamespacedName {
	return types.NamespacedName{Namespace: a.object.Namespace, Name: a.object.Name}
}

// overtake voids the last evaluation, so that neither its count nor its status is written.
func (a *autoscaler) overtake() {
	if a.term != nil {
		a.current, a.decided, a.scaling.wanted = false, false, false
	}
}

// forget ends the term. Work in flight sees that, and leaves the Autoscaler alone.
func (a *autoscaler) forget() {
	if a.term != nil {
		a.inputs.close()
		a.next.stop()
		a.report.next.stop()
		a.term = nil
	}
}

func (s *spec) needsPods() bool {
	return s.policy != nil && (s.policy.NeedsPods() || s.deletionCost != nil)
}

func compile(object *kube.Autoscaler) spec {
	var full v1alpha1.AutoscalerSpec
	if err := json.Unmarshal(object.Spec, &full); err != nil {
		return spec{invalid: fmt.Errorf("spec: %w", err)}
	}
	ref := full.ScaleTargetRef
	s := spec{
		ref:     target.Ref{GroupKind: schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind(), Namespace: object.Namespace, Name: ref.Name},
		observe: full.Mode == v1alpha1.ModeObserve, deletionCost: full.PodDeletionCost, maxReplicas: full.MaxReplicas,
		longestPeriod: longestPeriod(&full),
	}
	s.policy, s.invalid = decide.Compile(&full)
	return s
}

// autoscalerChanged runs on every replica, so that a standby has each spec compiled and each watch started.
func (c *Controller) autoscalerChanged(before, after *kube.Autoscaler) {
	object := cmp.Or(after, before)
	c.mu.Lock()
	defer c.mu.Unlock()
	name := types.NamespacedName{Namespace: object.Namespace, Name: object.Name}
	a := c.autoscalers[name]
	if a != nil && (after == nil || after.UID != a.object.UID) {
		delete(c.autoscalers, name)
		c.release(a)
		a.forget()
		a.deleted = true
		a = nil
	}
	if after == nil || c.ctx.Err() != nil {
		return
	}
	if a == nil {
		a = &autoscaler{object: &kube.Autoscaler{}, rank: c.owners.rankOf(after)}
		c.autoscalers[name] = a
	}
	c.update(a, after)
}

func (c *Controller) update(a *autoscaler, object *kube.Autoscaler) {
	old := a.object
	a.object = object
	if old.Generation != object.Generation {
		c.setSpec(a, compile(object))
	}
	if old.Hold != object.Hold {
		if a.hold, a.holdErr = nil, nil; object.Hold != "" {
			a.hold, a.holdErr = v1alpha1.ParseHold(object.Hold)
		}
	}
	edited := old.Generation != object.Generation || old.Hold != object.Hold
	if edited && a.term != nil {
		a.overtake()
		a.scaling.retry.at = time.Time{}
		a.memory.others.forgive()
	}
	if edited || a.needsRestoring() {
		c.wake(a)
	}
}

func (c *Controller) setSpec(a *autoscaler, s spec) {
	c.release(a)
	if a.term != nil {
		a.inputs.closeMetrics()
		if s.policy != nil && a.inputs.target != nil && a.inputs.ref != s.ref {
			a.inputs.close()
			a.memory, a.scaling.unsure = memory{}, nil
		}
	}
	if a.spec = s; s.policy != nil {
		c.targets.Warm(s.ref.GroupKind)
	}
	if s.needsPods() {
		c.pods.Warm()
	}
	c.claim(a)
}
