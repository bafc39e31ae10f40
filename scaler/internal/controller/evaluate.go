package controller

import (
	"fmt"
	"slices"
	"time"

	"github.com/weir-autoscaler/weir/scaler/internal/decide"
	"github.com/weir-autoscaler/weir/scaler/internal/target"
)

// fetchSlack lets a fetch that is due arrive before the periodic evaluation,
// which would otherwise count the old reading once more.
const fetchSlack = time.Second

func (c *Controller) evaluate(a *autoscaler) {
	c.mu.Lock()
	defer c.mu.Unlock()
	// The end of a write brings another evaluation.
	if !c.leading || a.deleted || a.term != nil && a.scaling.writing {
		return
	}
	now := time.Now()
	if a.needsRestoring() {
		a.restore(now)
	}
	a.overtake()
	again, waiting := c.step(a, now)
	a.wantsPods.Store(waiting)
	if a.current = !waiting; a.current {
		c.metrics.evaluations.Inc()
		c.scheduleStatus(a, now)
	}
	period := decide.SyncPeriod
	if a.inputs.reader != nil && a.inputs.reader.Fetches() {
		period += fetchSlack
	}
	a.next.set(c.evaluations, a, soonest(now, now.Add(period), again).Sub(now))
}

// step decides and acts. It returns when to look again if sooner than usual, and whether
// it is waiting for an input, in which case there is nothing to report yet.
func (c *Controller) step(a *autoscaler, now time.Time) (again time.Time, waiting bool) {
	a.problem = problem{}
	if a.spec.invalid != nil {
		a.problem = problem{invalidSpec, a.spec.invalid.Error()}
		return again, false
	}
	scale, err := c.currentScale(a, now)
	if pending(err) {
		if until := a.inputs.waitUntil(now, firstAnswerWait); now.Before(until) {
			return until, true
		}
	}
	if err != nil {
		a.problem = problem{failedGetScale, fmt.Sprintf("reading the scale of %s: %v", a.spec.ref, err)}
		return again, false
	}
	if rival := c.owners.rival(a); rival != "" {
		a.standAside(scale, rival)
		return again, false
	}
	a.noticeCount(scale, now)
	obs, blind := c.observe(a, scale, now)
	if until := a.awaitAnswers(obs.Readings, now); now.Before(until) {
		return soonest(now, until, a.inputs.reader.Expires()), true
	}
	d := decide.Decide(a.spec.policy, obs, &a.memory.history, now)
	if until := a.awaitPods(&obs, &d, now); now.Before(until) {
		return until, true
	}
	a.accept(obs, d)
	a.problem = blind
	again = c.act(a, scale, now)
	c.announceOther(a, now)
	return soonest(now, again, d.Recheck, a.inputs.reader.Expires()), false
}

// standAside forgets the target, so that the Autoscaler starts as a new one when its rival goes.
func (a *autoscaler) standAside(scale target.Scale, rival string) {
	a.inputs.closeMetrics()
	a.problem = conflictWith(rival, a.spec.ref)
	a.memory = memory{
		uid: scale.UID, replicas: scale.Replicas, ownsZero: a.memory.ownsZero && scale.Replicas == 0,
		lastScale: a.memory.lastScale, decisions: a.memory.decisions,
	}
}

func (a *autoscaler) accept(obs decide.Observation, d decide.Decision) {
	a.decided, a.observation, a.decision = true, obs, d
	m := &a.memory
	m.inCharge = !a.spec.observe
	switch {
	case a.spec.observe:
		m.ownsZero = m.ownsZero && d.Current == 0
	case d.Current == 0:
		m.ownsZero = !slices.ContainsFunc(d.Limits, func(l decide.Limit) bool { return l.Reason == decide.ScalingDisabled })
	default:
		m.ownsZero = d.Replicas == 0
	}
}

// soonest returns the earliest of the times that are still to come, or zero.
func soonest(now time.Time, times ...time.Time) (first time.Time) {
	for _, t := range times {
		if t.After(now) && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}
