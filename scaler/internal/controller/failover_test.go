package controller

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
)

func TestAStandbyWritesNothingAndTakesOverAtOnce(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.lag(100)
		w.web(1, onLag+atOnce)
		w.leader.leads.Store(false)
		assert.Empty(t, w.during("", func() {
			w.lag(500)
			w.pass(time.Minute)
		}))

		w.leader.leads.Store(true)
		w.pass(leadershipCheck)
		assert.EqualValues(t, 5, w.count())
	})
}

func TestALeaderDeposedDuringAWriteDoesNotRetryIt(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.lag(100)
		w.web(1, onLag+atOnce)
		w.on("/scale", func(out http.ResponseWriter, _ *http.Request, _ func()) {
			w.leader.leads.Store(false)
			out.Header().Set("Retry-After", "1")
			out.WriteHeader(http.StatusTooManyRequests)
		})
		assert.Len(t, w.during("", func() {
			w.lag(500)
			w.pass(time.Minute)
		}), 1)
	})
}

func TestTheWindowHoldsAcrossAFailOver(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.lag(800)
		w.web(8, onLag)
		w.lag(100)
		w.pass(time.Minute)
		w.failOver()
		w.pass(4 * time.Minute)
		assert.EqualValues(t, 8, w.count())
		w.pass(time.Minute + time.Second)
		assert.EqualValues(t, 1, w.count())
	})
}

func TestRateLimitsHoldAcrossAFailOver(t *testing.T) {
	for name, statusLost := range map[string]bool{"with the status written": false, "with the status lost": true} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(t *testing.T, w *world) {
				w.lag(100)
				w.web(1, onLag+"behavior: {scaleUp: {policies: [{type: Pods, value: 2, periodSeconds: 60}]}}")
				if statusLost {
					w.on("/status", refuse)
				}
				w.lag(2000)
				w.pass(5 * time.Second)
				w.on("", nil)
				w.failOver()
				w.pass(54 * time.Second)
				assert.EqualValues(t, 3, w.count())
				w.pass(7 * time.Second)
				assert.EqualValues(t, 5, w.count())
				assert.Empty(t, w.told("ExternalScale"))
			})
		})
	}
}

func TestManySmallStepsAllCountAfterAFailOver(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.lag(100)
		w.web(1, onLag+"maxReplicas: 100\nbehavior: {scaleUp: {tolerance: 0, policies: [{type: Pods, value: 45, periodSeconds: 1800}]}}")
		for want := int32(2); want <= 41; want++ {
			w.lag(float64(want) * 100)
			w.pass(6 * time.Second)
			require.Equal(t, want, w.count())
		}
		assert.Len(t, w.status("web").Decisions, mostDecisions)
		w.failOver()
		w.lag(10_000)
		assert.EqualValues(t, 46, w.count())
	})
}

func TestZeroToManyInOneStepAndBack(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.lag(0)
		w.web(0, onLag+atOnce+"minReplicas: 0")
		assert.Equal(t, "ScaledToZero", w.status("web").State, "a new Autoscaler adopts a target at zero")

		w.failOver()
		w.lag(900)
		assert.EqualValues(t, 9, w.count())
		w.pass(time.Second)
		assert.Contains(t, w.condition(autoscalingv2.ScaledToZero), "False")

		w.lag(0)
		assert.EqualValues(t, 0, w.count())
		w.pass(time.Second)
		assert.Contains(t, w.condition(autoscalingv2.ScaledToZero), "True")
	})
}

func TestACrashAtAnyWriteNeverStrandsATargetAtZero(t *testing.T) {
	for writes := range 4 {
		simulate(t, func(t *testing.T, w *world) {
			w.lag(200)
			w.web(2, onLag+atOnce+"minReplicas: 0")
			left := make(chan struct{}, writes)
			w.on("", func(out http.ResponseWriter, r *http.Request, next func()) {
				select {
				case left <- struct{}{}:
					next()
				default:
					refuse(out, r, nil)
				}
			})
			w.lag(0)
			w.pass(time.Minute)
			assert.Equal(t, writes >= 2, w.count() == 0, "the status is written first")

			w.leader.stop()
			w.on("", nil)
			w.lag(500)
			w.failOver()
			assert.EqualValues(t, 5, w.count(), "after %d writes", writes)
		})
	}
}

func TestAStatusThatArrivesAfterTheTakeOverStillCounts(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.lag(200)
		w.web(2, onLag+atOnce+"minReplicas: 0")
		standby := w.start(false)
		catchUp := w.stall("autoscalers")
		w.lag(0)
		w.pass(time.Second)
		require.Zero(t, w.count())

		w.leader.stop()
		standby.leads.Store(true)
		w.lag(500)
		w.pass(5 * time.Second)
		assert.Contains(t, w.condition(autoscalingv2.ScaledToZero), "True", "what it has not seen, it does not overwrite")
		catchUp()
		w.pass(time.Second)
		assert.EqualValues(t, 5, w.count())
	})
}

func TestSomeoneElsesZeroSwitchesScalingOff(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.lag(300)
		w.web(3, onLag+atOnce+"minReplicas: 0")
		w.scale("web", 0, "kubectl")
		w.pass(time.Minute)
		w.failOver()
		w.pass(time.Minute)
		assert.Zero(t, w.count())
		assert.Contains(t, w.condition(autoscalingv2.ScalingActive), "False ScalingDisabled")
		assert.Equal(t, []string{"Warning: a client with no field manager on record changed the count from 3 to 0; scaling is off until someone raises it"}, w.told("ExternalScale"))

		w.scale("web", 1, "kubectl")
		assert.EqualValues(t, 3, w.count())
	})
}
