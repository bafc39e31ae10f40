package decide

import (
	"errors"
	"fmt"
	"math"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/utils/ptr"
)

// rules are the behavior of one direction.
type rules struct {
	// sign is +1 for up and -1 for down.
	sign      float64
	tolerance float64
	window    time.Duration
	choice    autoscalingv2.ScalingPolicySelect
	steps     []step
}

// step is one scaling policy.
type step struct {
	size    float64
	percent bool
	period  time.Duration
}

func (p *Policy) setBehavior(behavior *autoscalingv2.HorizontalPodAutoscalerBehavior) error {
	everything := step{size: 100, percent: true, period: SyncPeriod}
	p.up = rules{sign: +1, tolerance: defaultTolerance, steps: []step{{size: 4, period: SyncPeriod}, everything}}
	p.down = rules{sign: -1, tolerance: defaultTolerance, steps: []step{everything}, window: defaultDownWindow}
	if p.behavior = behavior != nil; !p.behavior {
		return nil
	}
	return errors.Join(p.up.set("spec.behavior.scaleUp", behavior.ScaleUp), p.down.set("spec.behavior.scaleDown", behavior.ScaleDown))
}

func (r *rules) set(field string, spec *autoscalingv2.HPAScalingRules) error {
	if spec == nil {
		return nil
	}
	if spec.Tolerance != nil {
		if r.tolerance = spec.Tolerance.AsApproximateFloat64(); r.tolerance < 0 {
			return fmt.Errorf("%s.tolerance: must not be negative", field)
		}
	}
	if spec.StabilizationWindowSeconds != nil {
		if r.window = seconds(*spec.StabilizationWindowSeconds); r.window < 0 || r.window > time.Hour {
			return fmt.Errorf("%s.stabilizationWindowSeconds: must be from 0 to 3600", field)
		}
	}
	switch r.choice = ptr.Deref(spec.SelectPolicy, autoscalingv2.MaxChangePolicySelect); r.choice {
	case autoscalingv2.MaxChangePolicySelect, autoscalingv2.MinChangePolicySelect, autoscalingv2.DisabledPolicySelect:
	default:
		return fmt.Errorf("%s.selectPolicy: must be Max, Min or Disabled", field)
	}
	if len(spec.Policies) > 0 {
		r.steps = nil
	}
	for i, policy := range spec.Policies {
		s := step{float64(policy.Value), policy.Type == autoscalingv2.PercentScalingPolicy, seconds(policy.PeriodSeconds)}
		if (!s.percent && policy.Type != autoscalingv2.PodsScalingPolicy) || s.size <= 0 || s.period <= 0 || s.period > 30*time.Minute {
			return fmt.Errorf("%s.policies[%d]: needs type Pods or Percent, a value above 0 and periodSeconds from 1 to 1800", field, i)
		}
		r.steps = append(r.steps, s)
	}
	return nil
}

func seconds(n int32) time.Duration { return time.Duration(n) * time.Second }

func (r *rules) longestPeriod() time.Duration {
	var longest time.Duration
	for _, s := range r.steps {
		longest = max(longest, s.period)
	}
	return longest
}

// stabilize holds the count to what the windows agree on, and records the recommendation.
func (e *evaluation) stabilize(wanted span) {
	h, raw := e.history, e.Replicas
	switch stable := e.acrossWindows(span{raw, raw}); {
	case stable > raw:
		e.limit(Limit{Reason: ScaleDownStabilized, Replicas: stable, Until: h.highs.lastReached(stable).Add(e.policy.downWindow())})
	case stable < raw:
		e.limit(Limit{Reason: ScaleUpStabilized, Replicas: stable, Until: h.lows.lastReached(-stable).Add(e.policy.up.window)})
	}
	if paced := e.acrossWindows(wanted); e.awaits.IsZero() {
		e.limit(Limit{Reason: WithinNoise, Replicas: paced, Until: h.lastBeat.Add(SyncPeriod)})
	} else {
		e.limit(Limit{Reason: AwaitingEffect, Replicas: paced, Until: e.awaits})
	}
	e.paceDescent()
	h.record(e.policy, wanted, e.now)
}

func (e *evaluation) acrossWindows(wanted span) int32 {
	p, h := e.policy, e.history
	if !p.behavior {
		return h.highs.highest(min(max(e.Current, wanted.low), wanted.high), e.now, p.downWindow())
	}
	least := -h.lows.highest(-wanted.low, e.now, p.up.window)
	most := h.highs.highest(wanted.high, e.now, p.down.window)
	return min(max(e.Current, least), most)
}

// downWindow includes its last instant when there is no behavior, as the HPA's does.
func (p *Policy) downWindow() time.Duration {
	if p.behavior {
		return p.down.window
	}
	return p.down.window + time.Nanosecond
}

// limitRate applies the scaling policies and the bounds. A bound wins a tie.
func (e *evaluation) limitRate() {
	p := e.policy
	switch {
	case !p.behavior && e.Replicas < p.minReplicas:
		e.limit(Limit{Reason: TooFewReplicas, Replicas: p.minReplicas})
	case e.Replicas > e.Current:
		most, eases := e.mostAllowed()
		if most < p.maxReplicas {
			e.limit(Limit{Reason: ScaleUpLimit, Replicas: min(e.Replicas, most), Until: eases})
		} else {
			e.limit(Limit{Reason: TooManyReplicas, Replicas: min(e.Replicas, p.maxReplicas)})
		}
	case e.Replicas < e.Current && p.behavior:
		least, eases := e.reach(&p.down)
		if least = min(least, e.Current); least > p.minReplicas {
			e.raise(Limit{Reason: ScaleDownLimit, Replicas: least, Until: eases})
		} else {
			e.raise(Limit{Reason: TooFewReplicas, Replicas: p.minReplicas})
		}
	}
}

func (e *evaluation) mostAllowed() (int32, time.Time) {
	p := e.policy
	if !p.behavior {
		added, eases := e.history.rises.within(e.now, SyncPeriod)
		return max(count(2*(float64(e.Current)-added)), 4, e.Current), earlier(eases, e.now.Add(SyncPeriod))
	}
	most, eases := e.reach(&p.up)
	if e.Current == 0 && p.up.choice != autoscalingv2.DisabledPolicySelect && !p.stock {
		most = max(most, 1) // a percentage of nothing would never wake the target
	}
	return max(most, e.Current), eases
}

// reach returns the furthest count that a direction's policies allow, and when that may next move.
func (e *evaluation) reach(r *rules) (int32, time.Time) {
	if r.choice == autoscalingv2.DisabledPolicySelect {
		return e.Current, time.Time{}
	}
	preferHigh := (r.sign > 0) != (r.choice == autoscalingv2.MinChangePolicySelect)
	var chosen int32
	var eases time.Time
	for i, s := range r.steps {
		added, addedEases := e.history.rises.within(e.now, s.period)
		removed, removedEases := e.history.falls.within(e.now, s.period)
		eases = earlier(earlier(eases, e.now.Add(s.period)), earlier(addedEases, removedEases))
		if allowed := s.from(float64(e.Current)-added+removed, r.sign); i == 0 || (allowed > chosen) == preferHigh {
			chosen = allowed
		}
	}
	return chosen, eases
}

// from returns the count one step away from the count at the start of the period.
func (s step) from(start, sign float64) int32 {
	if !s.percent {
		return count(start + sign*s.size)
	}
	scaled := start * (1 + sign*s.size/100)
	if sign > 0 {
		return count(math.Ceil(scaled))
	}
	return count(math.Trunc(scaled))
}
