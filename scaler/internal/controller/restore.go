package controller

import (
	"bytes"
	"encoding/json"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"

	"github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
)

// needsRestoring reports whether the stored status holds news. Until this leader has
// written one itself, the last leader's last status may still be on its way through the watch.
func (a *autoscaler) needsRestoring() bool {
	return a.term == nil || !a.report.own && !a.report.writing && !bytes.Equal(a.report.inherited, a.object.Status)
}

// restore starts a term from the status that the last leader left.
func (a *autoscaler) restore(now time.Time) {
	a.forget()
	a.term = &term{report: report{inherited: a.object.Status}}
	var status v1alpha1.AutoscalerStatus
	// An Autoscaler without a readable status starts as a new one.
	if json.Unmarshal(a.object.Status, &status) != nil {
		return
	}
	a.report.conditions, a.report.digest = status.Conditions, digest(status)
	if a.spec.policy == nil || status.Reference == a.spec.ref.String() || status.Reference == "" {
		a.restoreMemory(&status, now)
	}
	a.report.zeroRecorded = a.memory.ownsZero
	if status.ObservedGeneration != nil && *status.ObservedGeneration == a.object.Generation {
		for _, metric := range status.Metrics {
			a.inputs.servedBefore = append(a.inputs.servedBefore, metric.Semantics != "")
		}
	}
}

func (a *autoscaler) restoreMemory(status *v1alpha1.AutoscalerStatus, now time.Time) {
	m := &a.memory
	m.inCharge = find(status.Conditions, autoscalingv2.ScaledToZero) != nil
	m.ownsZero = holds(status.Conditions, autoscalingv2.ScaledToZero)
	m.replicas, m.seen = status.CurrentReplicas, m.inCharge
	m.decisions, m.throughput = status.Decisions, status.Throughput
	if status.LastScaleTime != nil {
		m.lastScale, a.report.lastScale = status.LastScaleTime.Time, status.LastScaleTime.Time
	}
	for _, d := range status.Decisions {
		// Status has whole seconds. Rounding up keeps a policy's period from ending early.
		if at := d.Time.Add(time.Second); !d.Observed && a.spec.policy != nil {
			m.history.Scaled(a.spec.policy, d.From, d.To, earliest(at, now))
		}
	}
	if m.others.last = status.LastExternalScale; m.others.last != nil && m.inCharge {
		m.history.ScaledByOther(m.others.last.To, m.others.last.Time.Time)
		if holds(status.Conditions, v1alpha1.ConditionReplicasContested) {
			m.others.repeats, m.others.backingOff = 1, true
		}
	}
	if degraded := find(status.Conditions, v1alpha1.ConditionMetricsDegraded); degraded != nil {
		m.history.FailingSince(degraded.LastTransitionTime.Time)
	}
}

func find(conditions []condition, kind conditionType) *condition {
	for i := range conditions {
		if conditions[i].Type == kind {
			return &conditions[i]
		}
	}
	return nil
}

func holds(conditions []condition, kind conditionType) bool {
	found := find(conditions, kind)
	return found != nil && found.Status == corev1.ConditionTrue
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
