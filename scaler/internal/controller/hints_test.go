package controller

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
	sourcesapi "github.com/weir-autoscaler/weir/sources/api/v1alpha1"
	"github.com/weir-autoscaler/weir/sources/series"
)

func (w *world) hint(lag float64, hints series.Hints) {
	w.sample("lag", sourcesapi.Total, series.Sample{Items: []series.Item{{Value: lag}}, Hints: hints})
}

func TestASourceCanWakeATargetAndKeepItAwake(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.hint(0, series.Hints{NeedsOne: "a message is delayed"})
		w.web(0, onLag+atOnce+"minReplicas: 0")
		assert.Zero(t, w.count())

		w.hint(0, series.Hints{NeedsOne: "the group has no commits", Wake: true})
		w.pass(time.Minute)
		assert.EqualValues(t, 1, w.count())
		assert.Contains(t, w.status("web").Limits[0].Message, "the group has no commits")
	})
}

func TestThroughputAndAStallAreReported(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		busy := func(members int32, rate float64) {
			w.hint(100*float64(members), series.Hints{Work: series.Work{Window: 5 * time.Second, Rate: rate, Busy: true, Members: members}})
		}
		busy(10, 1000)
		w.web(10, onLag+atOnce)
		w.pass(2 * time.Minute)
		measured := w.status("web").Throughput
		require.NotNil(t, measured)
		assert.Equal(t, []string{"lag", "100", "90"}, []string{measured.Metric, measured.PerReplica, measured.SuggestedTarget})

		w.failOver()
		w.pass(time.Second)
		assert.Equal(t, measured, w.status("web").Throughput, "it is kept until there is a new one")

		w.pass(time.Minute)
		busy(20, 800)
		w.pass(2 * time.Minute)
		assert.Contains(t, w.condition(v1alpha1.ConditionThroughputStalled), "20 consumers handle 800 messages a second, against 1000 with 10")
	})
}

func TestFloorsAloneCanStartAndStopATarget(t *testing.T) {
	simulate(t, func(t *testing.T, w *world) {
		w.web(0, atOnce+"minReplicas: 0\nmetrics: []\nfloors: [{replicas: 2, schedule: 2 0 * * *, duration: 1m}]")
		assert.Equal(t, "<none>", w.status("web").Targets)
		w.pass(2 * time.Minute)
		assert.EqualValues(t, 2, w.count())
		w.pass(time.Minute)
		assert.Zero(t, w.count())
	})
}
