package decide

import (
	"errors"
	"math"
)

// Proposal is the count that one metric asks for.
type Proposal struct {
	// Err is why the metric failed or, with LowerBound, why it can only raise the count.
	Err        error
	LowerBound bool
	// Dormant marks a per-Pod metric that failed only because the target is at zero.
	Dormant bool
	// Replicas is the count asked for, if HasValue.
	Replicas int32

	metric    *metric
	semantics Semantics
	// value is the whole value or the mean over Pods, in thousandths.
	value int64
	// percent is the use as a percentage of requests, for a Utilization target.
	percent int64
	// pods is the count that the ratio applies to, and assumed how many of them had no usable sample.
	pods, assumed int32
	// ratio is the load over the target, after any assumptions.
	ratio    float64
	kept     keptBecause
	uncapped int32
	span     span
}

// keptBecause is why a metric proposes the current count instead of its product.
type keptBecause int

const (
	notKept keptBecause = iota
	withinTolerance
	tooFewSamples
	aboveTarget
)

var (
	errNoReading = errors.New("the metric has not been read")
	errNegative  = errors.New("the value is negative, which no amount of work can be")
	errNoPods    = errors.New("the target's selector matches no Pods")
)

// HasValue reports whether the metric proposes a count.
func (p *Proposal) HasValue() bool { return p.Err == nil || p.LowerBound }

// propose works out every metric's proposal, and the winner.
func (e *evaluation) propose() {
	e.Metrics, e.Winner = make([]Proposal, len(e.policy.metrics)), -1
	onBeat := e.history.beat(e.now)
	for i := range e.Metrics {
		p, reading, state := &e.Metrics[i], e.reading(i), &e.history.metrics[i]
		e.evaluate(p, &e.policy.metrics[i], reading)
		state.noteHealth(p.Err != nil && !p.Dormant, e.now)
		if !p.HasValue() {
			continue
		}
		margin := state.noise.observe(p.load(), reading.Time)
		if onBeat || e.Current == 0 {
			margin = 0
		}
		p.span = e.allowForNoise(p, margin)
		if p.metric.multiplies() {
			e.pace(p, state, onBeat)
		} else {
			e.paceJoins(p, reading.Work)
		}
		if p.uncapped = p.Replicas; reading.Partitions > 0 && reading.Semantics == Total {
			p.Replicas = min(p.Replicas, reading.Partitions)
			p.span = span{min(p.span.low, reading.Partitions), min(p.span.high, reading.Partitions)}
		}
		if e.Winner < 0 || p.Replicas > e.Metrics[e.Winner].Replicas {
			e.Winner = i
		}
	}
}

func (e *evaluation) reading(i int) *Reading {
	if i >= len(e.obs.Readings) {
		return &Reading{Err: errNoReading}
	}
	return &e.obs.Readings[i]
}

func (e *evaluation) evaluate(p *Proposal, m *metric, reading *Reading) {
	*p = Proposal{metric: m, semantics: reading.Semantics, Err: reading.Err, LowerBound: reading.Err != nil && reading.LowerBound}
	if p.HasValue() {
		if err := e.compute(p, reading); err != nil {
			p.Err, p.LowerBound = err, false
		}
	}
	p.Dormant = !p.HasValue() && m.perPod() && e.Current == 0
}

func (e *evaluation) compute(p *Proposal, reading *Reading) error {
	if p.metric.perPod() {
		return e.fromPods(p, reading.Pods)
	}
	p.value = reading.Value
	if p.value < 0 && (reading.Semantics != Level || p.metric.formula == share) {
		return errNegative
	}
	whole := float64(p.value) / float64(p.metric.target)
	if p.metric.formula == share {
		p.pods = e.obs.StatusReplicas
		p.ratio = float64(p.value) / (float64(p.metric.target) * float64(p.pods))
	} else {
		p.pods, p.ratio = readyPods(e.obs.Pods), whole
	}
	switch {
	case e.Current > 0 && e.policy.tolerates(p.ratio):
		p.keep(e.Current, withinTolerance)
	case e.Current == 0 || p.metric.formula == share:
		p.Replicas = count(math.Ceil(whole))
	case len(e.obs.Pods) == 0:
		return errNoPods
	default:
		e.multiply(p)
	}
	return nil
}

// multiply scales the Pods by the ratio. Few Pods do not turn an excess into a reason to shrink.
func (e *evaluation) multiply(p *Proposal) {
	p.Replicas = count(math.Ceil(p.ratio * float64(p.pods)))
	if p.ratio > 1 && p.Replicas < e.Current && !e.policy.stock {
		p.keep(e.Current, aboveTarget)
	}
}

func (p *Proposal) keep(current int32, why keptBecause) {
	p.Replicas, p.kept = current, why
}

// load is the reading in units of the target.
func (p *Proposal) load() float64 {
	if p.metric.formula == utilization {
		return float64(p.percent) / float64(p.metric.target)
	}
	return float64(p.value) / float64(p.metric.target)
}

func (p *Policy) tolerates(ratio float64) bool {
	return ratio >= 1-p.down.tolerance && ratio <= 1+p.up.tolerance
}
