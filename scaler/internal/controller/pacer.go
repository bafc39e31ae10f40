package controller

import (
	"hash/maphash"
	"time"

	"github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
)

const (
	// statusDelay lets the target's own status catch up with a scale write, so that one write of ours covers both.
	statusDelay = 250 * time.Millisecond
	// statusPeriod is the least time between writes for values alone.
	statusPeriod = 30 * time.Second
)

// signature sums up an evaluation cheaply, so that status is built only when it may have changed.
type signature struct {
	events events
	// limits may come and go with every sample of a noisy metric, and values nearly always do.
	limits, values uint64
}

// events are the changes that status should show at once.
type events struct {
	generation int64
	hold       string
	problem    string
	replicas   int32
	lastScale  time.Time
	lastOther  *v1alpha1.ExternalScale
	// failing and bounded have a bit for each metric.
	failing, bounded                              uint64
	held, ownsZero, contested, stalled, unwritten bool
}

func (a *autoscaler) signature(now time.Time) signature {
	m, d := &a.memory, &a.decision
	s := signature{events: events{
		generation: a.object.Generation, hold: a.object.Hold, problem: a.problem.reason, replicas: m.replicas,
		lastScale: m.lastScale, lastOther: m.others.last, held: a.hold.Active(now), ownsZero: m.ownsZero,
		contested: m.others.contested(now), unwritten: a.scaling.retry.err != nil,
	}}
	if !a.decided {
		s.limits = mix(0, a.problem.message)
		return s
	}
	s.events.stalled = d.Stall != nil
	s.limits = mix(0, [...]int32{d.Replicas, a.observation.StatusReplicas})
	for _, l := range d.Limits {
		s.limits = mix(s.limits, l.Reason)
	}
	for i := range d.Metrics {
		p := &d.Metrics[i]
		if s.values = mix(mix(s.values, p.Value()), p.Replicas); p.LowerBound {
			s.events.bounded |= 1 << i
		} else if p.Err != nil {
			s.events.failing |= 1 << i
		}
	}
	return s
}

func mix[T comparable](sum uint64, value T) uint64 {
	return sum*31 + maphash.Comparable(seed, value)
}

// pacer spaces out the writes of one Autoscaler's status.
type pacer struct {
	// last is the signature of the status last built.
	last               signature
	lastBuilt, written time.Time
	// Each allowance is the time by which the writes so far are paid for.
	eventsPaid, restPaid time.Time
}

// The allowances: a burst of writes, and then one a period.
const (
	eventsBurst, eventsPeriod = 20, 5 * time.Second
	restBurst                 = 5
)

// due returns when to build the status next. Even without a change it is built once a period, for the texts and times in it.
func (p *pacer) due(s signature) time.Time {
	rest := p.restPaid.Add(-(restBurst - 1) * statusPeriod)
	switch {
	case s.events != p.last.events:
		return p.eventsPaid.Add(-(eventsBurst - 1) * eventsPeriod)
	case s.limits != p.last.limits:
		return rest
	case s.values != p.last.values:
		return latest(rest, p.written.Add(statusPeriod))
	}
	return p.lastBuilt.Add(statusPeriod)
}

func (p *pacer) built(s signature, now time.Time, written bool) {
	switch {
	case !written:
	case s.events != p.last.events:
		p.written, p.eventsPaid = now, latest(p.eventsPaid, now).Add(eventsPeriod)
	default:
		p.written, p.restPaid = now, latest(p.restPaid, now).Add(statusPeriod)
	}
	p.last, p.lastBuilt = s, now
}
