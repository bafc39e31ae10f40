package decide

// idle reports whether spec.scaleToZero sends the target to zero: every Object and External
// metric is healthy and at most its activation threshold, and no floor is in force. Per-Pod
// metrics have no say, as an idle Pod still uses some CPU.
func (e *evaluation) idle() bool {
	if e.policy.scaleToZero == nil {
		return false
	}
	idle := e.needed().Replicas == 0 && e.scheduled.Replicas == 0
	for i := range e.Metrics {
		p := &e.Metrics[i]
		// At zero a failure is no reason to wake; above zero it is a reason to stay.
		failed := p.Err != nil && e.Current > 0
		if failed || (!p.metric.perPod() && p.HasValue() && p.value > p.metric.idleUpTo) {
			idle = false
		}
	}
	if !idle {
		e.history.lastActive = e.now
	}
	return idle
}

// needed returns the most replicas that a source needs whatever its value, and why.
func (e *evaluation) needed() Limit {
	most := Limit{Reason: KeptAwake}
	for i := range e.Metrics {
		r := e.reading(i)
		if n := max(min(r.Keep, e.Current), 1); r.Awake != "" && (r.Wake || e.Current > 0) && n > most.Replicas {
			most.Replicas, most.note = n, r.Awake
		}
	}
	return most
}

// keepAwake raises the recommendation to the least count of a target that has work.
func (e *evaluation) keepAwake() span {
	var least int32
	if needed := e.needed(); needed.Replicas > e.policy.minReplicas {
		least = needed.Replicas
		e.raise(needed)
	}
	if e.policy.scaleToZero != nil && e.Replicas > 0 {
		least = max(least, e.policy.minActive())
		e.raise(Limit{Reason: MinActiveReplicas, Replicas: least})
	}
	return span{least, least}
}

func (p *Policy) minActive() int32 {
	return min(max(p.scaleToZero.MinActiveReplicas, 1), p.maxReplicas)
}

// coolDown lets a cooldown stand in for the scale-down window on the way to zero.
func (e *evaluation) coolDown() {
	cooldown := e.policy.scaleToZero.Cooldown.Duration
	if over := e.history.lastActive.Add(cooldown); e.now.Before(over) {
		e.recheckAt(over)
	} else if cooldown > 0 {
		e.history.highs = e.history.highs[:0]
	}
}

// stayAwake applies minActiveReplicas past the rate limits, and the cooldown.
func (e *evaluation) stayAwake() {
	zero, lastActive := e.policy.scaleToZero, e.history.lastActive
	if zero == nil {
		return
	}
	if e.Replicas > 0 && lastActive.Equal(e.now) {
		e.raise(Limit{Reason: MinActiveReplicas, Replicas: e.policy.minActive()})
	}
	if until := lastActive.Add(zero.Cooldown.Duration); e.Current > 0 && e.now.Before(until) {
		least := e.policy.minActive()
		if e.Winner >= 0 {
			least = max(least, min(e.Metrics[e.Winner].Replicas, e.Current, e.policy.maxReplicas))
		}
		e.raise(Limit{Reason: Cooldown, Replicas: min(least, e.Current), Until: until})
	}
}
