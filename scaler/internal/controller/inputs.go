package controller

import (
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/weir-autoscaler/weir/scaler/internal/decide"
	"github.com/weir-autoscaler/weir/scaler/internal/podset"
	"github.com/weir-autoscaler/weir/scaler/internal/poll"
	"github.com/weir-autoscaler/weir/scaler/internal/reading"
	"github.com/weir-autoscaler/weir/scaler/internal/target"
)

const (
	// firstAnswerWait is how long a first answer may take before it counts as a failure.
	// Without it, every restart would report failures and trip every fallback.
	firstAnswerWait = 10 * time.Second
	// shortWait takes its place when there is already something to act on.
	shortWait = 2 * time.Second
)

// inputs are an Autoscaler's open views of its target, Pods and metrics.
type inputs struct {
	ref    target.Ref
	target *target.Target

	// selector is the one that pods and reader were opened with.
	selector    string
	selectorErr error
	pods        *podset.Set
	reader      *reading.Reader
	// servedBefore marks the metrics that had a MetricSource before this process started.
	servedBefore []bool
	waitingSince time.Time
}

func (in *inputs) close() {
	if in.closeMetrics(); in.target != nil {
		in.target.Close()
	}
	*in = inputs{}
}

func (in *inputs) closeMetrics() {
	if in.pods != nil {
		in.pods.Close()
	}
	if in.reader != nil {
		in.reader.Close()
	}
	in.pods, in.reader, in.selectorErr, in.waitingSince = nil, nil, nil, time.Time{}
}

// waitUntil returns the end of a wait that began with the first of an unbroken run of calls.
func (in *inputs) waitUntil(now time.Time, patience time.Duration) time.Time {
	if in.waitingSince.IsZero() {
		in.waitingSince = now
	}
	return in.waitingSince.Add(patience)
}

func (c *Controller) currentScale(a *autoscaler, now time.Time) (target.Scale, error) {
	if a.inputs.target == nil {
		a.inputs.ref = a.spec.ref
		a.inputs.target = c.targets.Open(a.spec.ref, func() { c.evaluations.Add(a) })
	}
	return a.inputs.target.Current(now)
}

func (c *Controller) openMetrics(a *autoscaler, selector string) {
	in := &a.inputs
	in.closeMetrics()
	in.selector = selector
	in.reader = c.readings.Open(a.object.Namespace, selector, a.spec.policy.Metrics(), func() { c.evaluations.Add(a) })
	for i, served := range in.servedBefore {
		if served && i < len(a.spec.policy.Metrics()) {
			in.reader.Expect(i, c.started.Add(firstAnswerWait))
		}
	}
	if in.servedBefore = nil; !a.spec.needsPods() {
		return
	}
	parsed, err := labels.Parse(selector)
	if err == nil && parsed.Empty() {
		err = errors.New("it has none; a custom resource needs subresources.scale.labelSelectorPath")
	}
	if err != nil {
		in.selectorErr = fmt.Errorf("the Pod selector of %s cannot be used: %w", a.spec.ref, err)
		return
	}
	owner := a.spec.ref.String()
	if a.spec.observe {
		owner = ""
	}
	in.pods = c.pods.Open(a.object.Namespace, parsed, owner, func() {
		if a.wantsPods.Load() {
			c.evaluations.Add(a)
		}
	})
}

// observe gathers the Pods and the readings. If the Pods cannot be told, every metric fails,
// so that bounds, floors and holds still apply.
func (c *Controller) observe(a *autoscaler, scale target.Scale, now time.Time) (decide.Observation, problem) {
	if a.inputs.reader == nil || a.inputs.selector != scale.Selector {
		c.openMetrics(a, scale.Selector)
	}
	obs := decide.Observation{
		Replicas: scale.Replicas, StatusReplicas: scale.StatusReplicas,
		ScaledToZero: a.memory.ownsZero, New: !a.memory.inCharge, Hold: a.hold,
	}
	var reason string
	var err error
	if obs.Pods, reason, err = a.pods(); err == nil || !a.spec.policy.NeedsPods() {
		obs.Readings = a.inputs.reader.Read(now, obs.Pods)
		return obs, problem{}
	}
	obs.Readings = slices.Repeat([]decide.Reading{{Err: err}}, len(a.spec.policy.Metrics()))
	return obs, problem{reason, err.Error()}
}

func (a *autoscaler) pods() (pods []*corev1.Pod, reason string, err error) {
	if a.inputs.pods == nil {
		return nil, invalidSelector, a.inputs.selectorErr
	}
	// Set first, so that a change just after the read is not missed.
	a.wantsPods.Store(true)
	pods, rival, err := a.inputs.pods.Pods()
	switch {
	case err != nil:
		return nil, "FailedGetPods", fmt.Errorf("listing Pods: %w", err)
	case rival != "":
		return nil, ambiguousSelector, fmt.Errorf("the selector of %s also matches Pods that another Autoscaler counts for %s", a.spec.ref, rival)
	}
	return pods, "", nil
}

// awaitAnswers returns until when to wait for the first answers that are still to come.
func (a *autoscaler) awaitAnswers(readings []decide.Reading, now time.Time) time.Time {
	if !slices.ContainsFunc(readings, reading.Pending) {
		a.inputs.waitingSince = time.Time{}
		return now
	}
	if a.hold.Active(now) || slices.ContainsFunc(readings, func(r decide.Reading) bool { return r.Err == nil }) {
		return a.inputs.waitUntil(now, shortWait)
	}
	return a.inputs.waitUntil(now, firstAnswerWait)
}

func pending(err error) bool { return errors.Is(err, poll.ErrPending) }
