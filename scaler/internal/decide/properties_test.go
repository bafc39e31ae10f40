package decide

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var randomSpecs = []string{
	"minReplicas: 0, maxReplicas: 30, metrics: [" + queue300 + "]",
	"minReplicas: 2, maxReplicas: 30, metrics: [" + queue300 + "," + value300 + "], " + unhindered,
	"minReplicas: 0, maxReplicas: 30, metrics: [" + queue300 + "], scaleToZero: {cooldown: 40s, minActiveReplicas: 3}, " + unhindered,
	"maxReplicas: 30, metrics: [" + value300 + "], fallback: {after: 10s, minReplicas: 5}, behavior: {" +
		"scaleUp: {stabilizationWindowSeconds: 7, selectPolicy: Min}, " +
		"scaleDown: {stabilizationWindowSeconds: 20, policies: [{type: Percent, value: 30, periodSeconds: 9}, {type: Pods, value: 1, periodSeconds: 4}]}}",
}

// randomHistories calls check after each second of seeded histories of noisy, failing readings.
func randomHistories(t *testing.T, seconds int, check func(w *target, d Decision)) {
	for seed := range uint64(16) {
		random := rand.New(rand.NewPCG(seed, 0))
		w := newTarget(t, 5, randomSpecs[seed%4])
		level, jitter := 300.0, float64(seed/4%2)*0.3
		readings := make([]Reading, len(w.policy.metrics))
		for second := range seconds {
			if random.IntN(20) == 0 {
				level = float64(random.IntN(4) * random.IntN(900))
			}
			for i := range readings {
				failing := (readings[i].Err != nil && random.IntN(8) > 0) || random.IntN(100) == 0
				if readings[i] = total(level * (1 + jitter*random.Float64())); failing {
					readings[i].Err, readings[i].LowerBound = errDown, seed >= 8
				}
			}
			check(w, w.at(second).sync(readings...))
		}
	}
}

func TestEveryDecisionIsBoundedAndExplained(t *testing.T) {
	randomHistories(t, 1500, func(w *target, d Decision) {
		require.True(t, w.policy.minReplicas <= d.Replicas && d.Replicas <= w.policy.maxReplicas, "%+v", d)
		require.True(t, d.firstFailure() == nil || d.Replicas >= d.Current, "shrank on a failure: %+v", d)
		require.True(t, d.Recheck.IsZero() || d.Recheck.After(w.now), "would spin: %+v", d)
		require.Equal(t, d.Replicas == d.Current, d.Reason() == "")
		if len(d.Limits) == 0 {
			require.Equal(t, d.Metrics[d.Winner].Replicas, d.Replicas)
		} else {
			require.Equal(t, d.Limits[len(d.Limits)-1].Replicas, d.Replicas)
			require.NotEmpty(t, d.Limits[0].Message())
		}
		h := &w.history
		require.Less(t, len(h.highs)+len(h.lows)+len(h.rises)+len(h.falls), 100, "the history grows with the samples")
	})
}

func TestAForecastComesTrue(t *testing.T) {
	checked := 0
	randomHistories(t, 600, func(w *target, _ Decision) {
		next, ok := w.forecast()
		if !ok || w.now.Second()%10 != 0 || w.history.metrics[0].noise.reversals != 0 {
			return
		}
		checked++
		future := w.history.clone()
		for now := w.now; now.Before(next.Time); now = now.Add(SyncPeriod / 15) {
			require.Equal(t, w.Replicas, Decide(w.policy, w.Observation, future, now).Replicas, "early, at %s of %+v", now, next)
		}
		require.Equal(t, next.Replicas, Decide(w.policy, w.Observation, future, next.Time).Replicas)
	})
	assert.Greater(t, checked, 50)
}

func BenchmarkDecide(b *testing.B) {
	w := newTarget(b, 4, "maxReplicas: 20, metrics: ["+queue300+"]")
	w.Readings = []Reading{total(1200)}
	b.ReportAllocs()
	for second := 0; b.Loop(); second++ {
		w.Readings[0].Time = after(second)
		Decide(w.policy, w.Observation, &w.history, after(second))
	}
}
