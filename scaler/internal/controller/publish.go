package controller

import (
	"encoding/json"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
	"github.com/weir-autoscaler/weir/scaler/internal/kube"
)

// report is the state of the write of one Autoscaler's status.
type report struct {
	// inherited is the status that the term began with, until own says that this leader has written one.
	inherited    []byte
	own, writing bool
	// conditions and digest are those of the status that the API server has.
	conditions []condition
	digest     uint64
	// zeroRecorded says that the API server has ScaledToZero as True, and no write is changing that.
	zeroRecorded bool
	// lastScale is the last scale that status has told of.
	lastScale time.Time

	pacer pacer
	retry retry
	next  alarm
	// due is when next goes off, or zero.
	due time.Time
}

// scheduleStatus arranges for a write of status if one is called for.
func (c *Controller) scheduleStatus(a *autoscaler, now time.Time) {
	r := &a.report
	due := latest(r.pacer.due(a.signature(now)), now.Add(statusDelay))
	if a.memory.ownsZero && !r.zeroRecorded && a.memory.replicas > 0 {
		due = now // a scale write waits for this one
	}
	if due = latest(due, r.retry.at); r.due.IsZero() || due.Before(r.due) {
		r.due = due
		r.next.set(c.statuses, a, due.Sub(now))
	}
}

// statusWrite is one write of status in flight.
type statusWrite struct {
	term   *term
	object *kube.Autoscaler
	status v1alpha1.AutoscalerStatus
	digest uint64
	// first makes the write fail if there is a status that this leader has not seen.
	first bool
}

func (c *Controller) writeStatus(a *autoscaler) {
	c.yieldToScales()
	w := c.prepareStatus(a)
	if w == nil {
		return
	}
	err := c.client.ReplaceStatus(c.ctx, w.object, &w.status, w.first)

	c.mu.Lock()
	defer c.mu.Unlock()
	if a.term != w.term {
		return
	}
	r, status, now := &a.report, &w.status, time.Now()
	r.writing = false
	if err != nil {
		c.statusFailed(a, err, now)
		return
	}
	c.announce(a, r.conditions, status.Conditions)
	r.conditions, r.digest, r.retry = status.Conditions, w.digest, retry{}
	r.own, r.inherited = true, nil
	if status.LastScaleTime != nil {
		r.lastScale = status.LastScaleTime.Time
	}
	if holds(status.Conditions, autoscalingv2.ScaledToZero) && !r.zeroRecorded {
		r.zeroRecorded = true
		c.wake(a)
	}
}

// prepareStatus builds the status from the latest evaluation. It returns nil if there is nothing to write.
func (c *Controller) prepareStatus(a *autoscaler) *statusWrite {
	c.mu.Lock()
	defer c.mu.Unlock()
	if a.term == nil {
		return nil
	}
	r, now := &a.report, time.Now()
	r.due = time.Time{}
	if a.needsRestoring() || !a.current || a.scaling.wanted || a.scaling.writing {
		return nil // another evaluation is on its way, and will ask again
	}
	status := a.status(now)
	sum := digest(status)
	if r.pacer.built(a.signature(now), now, sum != r.digest); sum == r.digest {
		return nil
	}
	if able := find(status.Conditions, autoscalingv2.AbleToScale); able.Reason == readyForNewScale && a.memory.lastScale.After(r.lastScale) {
		able.Reason, able.Message = succeededRescale, fmt.Sprintf("the count was set to %d", a.memory.replicas)
	}
	r.writing, r.zeroRecorded = true, r.zeroRecorded && a.memory.ownsZero
	return &statusWrite{term: a.term, object: a.object, status: status, digest: sum, first: !r.own}
}

func (c *Controller) statusFailed(a *autoscaler, err error, now time.Time) {
	r := &a.report
	// The write may have been applied, so the stored status is unknown.
	r.digest, r.pacer.last = 0, signature{}
	switch {
	case errors.Is(err, kube.ErrFenced) || apierrors.IsNotFound(err) || apierrors.IsConflict(err):
		r.retry.at = now.Add(time.Second)
	case r.retry.failed(err, now):
		c.config.Log.Error(err, "Cannot write status", "autoscaler", a.name())
		c.event(a, corev1.EventTypeWarning, "FailedUpdateStatus", "%v", err)
		fallthrough
	default:
		c.metrics.writeErrors.WithLabelValues("status").Inc()
	}
	r.due = time.Time{}
	c.wake(a)
}

const (
	readyForNewScale = "ReadyForNewScale"
	succeededRescale = "SucceededRescale"
)

var seed = maphash.MakeSeed()

// digest identifies a status, apart from what is not worth a write on its own:
// the times of the samples, and the passing of SucceededRescale.
func digest(status v1alpha1.AutoscalerStatus) uint64 {
	status.Metrics, status.Conditions = slices.Clone(status.Metrics), slices.Clone(status.Conditions)
	for i := range status.Metrics {
		status.Metrics[i].MeasuredAt = nil
	}
	if c := find(status.Conditions, autoscalingv2.AbleToScale); c != nil && (c.Reason == readyForNewScale || c.Reason == succeededRescale) {
		c.Reason, c.Message = "", ""
	}
	var hash maphash.Hash
	hash.SetSeed(seed)
	if json.NewEncoder(&hash).Encode(status) != nil {
		return 0
	}
	return hash.Sum64()
}
