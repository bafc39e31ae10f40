package decide

import (
	"math"
	"math/bits"
	"time"
)

// This file keeps frequent evaluation from costing more than the HPA's one a SyncPeriod.
// At that cadence nothing in it has any effect.

// span is the range of counts that a sample gives no reason to leave.
type span struct{ low, high int32 }

func (s span) atLeast(other span) span {
	return span{max(s.low, other.low), max(s.high, other.high)}
}

// pace makes a metric that multiplies by the Pod count wait for the effect of the last step.
// Otherwise one late reading would be multiplied in again on every sample. The first step of a
// climb is taken at once. The rest follow on the beat, as if the HPA had synced at just that moment.
func (e *evaluation) pace(p *Proposal, state *metricState, onBeat bool) {
	h, s := e.history, p.span
	rose := recent(h.rose, e.now)
	state.climbing = (rose || state.climbing) && p.load() > 1+e.policy.up.tolerance
	if rose || (state.climbing && !onBeat) {
		s.low = min(s.low, e.Current)
	}
	if rose && p.pods < e.Current {
		s.high = max(s.high, e.Current) // the new Pods are not in the product yet
	}
	if s != p.span {
		e.awaits = h.lastBeat.Add(SyncPeriod)
	}
	p.span = s
}

// paceJoins gathers a busy group's small steps up into one a SyncPeriod. Every replica that joins
// pauses the others, so following a growing backlog sample by sample would feed it. A doubling
// does not wait.
func (e *evaluation) paceJoins(p *Proposal, work Work) {
	h, low := e.history, p.span.low
	if work.Busy && work.Members > 0 && recent(h.rose, e.now) && h.rose.After(h.fell) && low > e.Current && low/2 < e.Current {
		p.span.low, e.awaits = e.Current, h.rose.Add(SyncPeriod)
	}
}

// paceDescent spaces out the steps down. A falling metric's samples leave the window one by one,
// and each would be a step of its own, with its rebalance; a late reading would be multiplied in
// again. A descent that only a policy held up goes on.
func (e *evaluation) paceDescent() {
	h, pause := e.history, min(e.policy.down.window, SyncPeriod)
	if e.Winner >= 0 && e.Metrics[e.Winner].metric.multiplies() {
		pause = SyncPeriod
	}
	if until := h.fell.Add(pause); e.now.Before(until) {
		e.raise(Limit{Reason: AwaitingEffect, Replicas: min(e.Current, h.fellTowards), Until: until})
	}
	h.aim = e.Replicas
}

func recent(t, now time.Time) bool { return !t.IsZero() && now.Sub(t) < SyncPeriod }

// allowForNoise widens a proposal to the counts that it would give a margin lower and higher.
// The window keeps the highest recommendation, and the highest of 300 noisy samples is well above
// the highest of the HPA's 20. So one sample a SyncPeriod counts in full, and those between count
// only for what stands out from the noise.
func (e *evaluation) allowForNoise(p *Proposal, margin float64) span {
	s := span{p.Replicas, p.Replicas}
	if margin == 0 || p.kept == tooFewSamples || p.kept == aboveTarget {
		return s
	}
	pods := float64(p.pods)
	need, slack := p.ratio*pods, margin*pods
	if p.metric.formula == share {
		need, slack = p.load(), margin
	}
	settle := func(need float64) int32 {
		if e.policy.tolerates(need / pods) {
			return e.Current
		}
		return count(math.Ceil(need))
	}
	return span{min(s.low, settle(need-slack)), max(s.high, settle(need+slack))}
}

const (
	// noiseSamples is how many samples the estimate looks back on.
	noiseSamples = 32
	// noiseReversals is how many of those must reverse direction before a metric counts as noisy.
	noiseReversals = 4
	// noiseFactor turns the mean reversal into a margin: about three standard deviations of white noise.
	noiseFactor = 8
)

// noise estimates a metric's jitter from how far it doubles back from one sample to the next.
// Steps and ramps never do, so they count in full at once.
type noise struct {
	at         time.Time
	load, move float64
	samples    int
	reversals  uint32 // a bit for each recent sample
	mean       float64
}

// observe takes a sample, and returns the margin within which it may be noise.
func (n *noise) observe(load float64, at time.Time) float64 {
	switch gap := at.Sub(n.at); {
	case gap == 0:
	case gap < 0 || gap >= SyncPeriod-time.Second: // the HPA would see every such sample too
		*n = noise{at: at, load: load}
	default:
		move, reversal := load-n.load, 0.0
		n.reversals <<= 1
		if move*n.move < 0 {
			n.reversals |= 1
			reversal = min(math.Abs(move), math.Abs(n.move))
		}
		n.samples = min(n.samples+1, noiseSamples)
		n.mean += (reversal - n.mean) / float64(n.samples)
		n.at, n.load, n.move = at, load, move
	}
	if bits.OnesCount32(n.reversals) < noiseReversals {
		return 0
	}
	return noiseFactor * n.mean
}
