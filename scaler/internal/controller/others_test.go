package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
)

const twoToFive = onCPU + "minReplicas: 2\nmaxReplicas: 5\n"

// scaleIdlePodsByHand has two idle Pods joined by others, 8 s before a fetch.
func scaleIdlePodsByHand(w *world, spec string, added ...string) time.Time {
	w.run("a", "b")
	w.cpu("0", "a", "b")
	w.web(2, spec)
	w.pass(10*time.Minute + 6*time.Second)
	began := time.Now()
	w.scale("web", int32(2+len(added)), "kubectl")
	w.pass(2 * time.Second)
	w.run(added...)
	return began
}

func TestIdlePodsScaledByHandReturnAfterTheWindowOfTheirLastMissingSample(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		began := scaleIdlePodsByHand(w, twoToFive, "c", "d")
		until := func(second int) { w.pass(time.Until(began.Add(time.Duration(second) * time.Second))) }
		until(30)
		w.cpu("0", "a", "b", "c", "d")
		until(40)
		s := w.status("web")
		require.NotNil(t, s.LastExternalScale)
		assert.Equal(t, "kubectl", s.LastExternalScale.Manager)
		assert.WithinDuration(t, began, s.LastExternalScale.Time.Time, 0)
		require.NotNil(t, s.NextChange)
		assert.EqualValues(t, 2, s.NextChange.Replicas)
		assert.WithinDuration(t, began.Add(323*time.Second), s.NextChange.Time.Time, 0)

		until(323)
		assert.EqualValues(t, 4, w.count())
		w.pass(time.Millisecond)
		assert.EqualValues(t, 2, w.count())
	})
}

func TestOnePodAddedByHandGoesAtOnce(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		scaleIdlePodsByHand(w, twoToFive, "c")
		assert.EqualValues(t, 2, w.count())
		w.pass(time.Second)
		assert.Equal(t, []string{`Warning: field manager "kubectl" changed the count from 2 to 3; Weir sets it to 2 now`}, w.told("ExternalScale"))
	})
}

func TestTheEventSaysWhenTheCountWillReturn(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.lag(200)
		w.web(2, onLag+"manualScale: {holdFor: 30m}")
		w.scale("web", 8, "kubectl")
		assert.Equal(t, []string{
			`Warning: field manager "kubectl" changed the count from 2 to 8; Weir will set it to 2 at 2000-01-01T00:30:01Z, if the metrics stay as they are`,
		}, w.told("ExternalScale"))

		w.pass(10 * time.Minute)
		w.failOver()
		w.pass(20*time.Minute - time.Second)
		assert.EqualValues(t, 8, w.count())
		w.pass(time.Second)
		assert.EqualValues(t, 2, w.count())
	})
}

func TestRepeatedOverwritesDoNotBecomeAWriteWar(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.lag(500)
		w.web(5, onLag+atOnce)
		corrections := w.during("/scale", func() {
			for range 600 {
				if w.count() != 1 {
					w.scale("web", 1, "argocd-controller")
				}
				w.pass(time.Second)
			}
		})
		require.Len(t, corrections, 12)
		assert.Equal(t, time.Minute, corrections[11].at.Sub(corrections[10].at))
		assert.Contains(t, w.condition(v1alpha1.ConditionReplicasContested), `True RepeatedOverwrites: field manager "argocd-controller" keeps setting the count, last to 1`)
		assert.Len(t, w.told("RepeatedOverwrites"), 1)

		w.pass(time.Minute)
		assert.EqualValues(t, 5, w.count())
		w.lag(900)
		assert.EqualValues(t, 9, w.count(), "only corrections wait")
		w.pass(contestMemory)
		assert.Empty(t, w.condition(v1alpha1.ConditionReplicasContested))
	})
}

func TestUnrelatedManualScalesAreNoContest(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.lag(500)
		w.web(5, onLag+atOnce)
		for _, replicas := range []int32{8, 2, 9} {
			w.scale("web", replicas, "kubectl")
			assert.EqualValues(t, 5, w.count())
			w.pass(time.Minute)
		}
		assert.Empty(t, w.condition(v1alpha1.ConditionReplicasContested))
	})
}
