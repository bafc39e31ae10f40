package series

import (
	"math"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/weir-autoscaler/weir/sources/api/v1alpha1"
)

type pods = map[string]PodSample

func reads(value float64) PodSample {
	return PodSample{Time: t0, Ready: true, Items: []Item{{Value: value, Labels: labels.Set{"handler": "cart"}}}}
}

func TestPodWithoutACurrentReadingIsLeftOut(t *testing.T) {
	stale := reads(9)
	stale.Time = t0.Add(-maxAge - 1)
	store := NewStore()
	declare(store, "a", 0, v1alpha1.PerPod)(Sample{Pods: pods{"good": reads(30), "nan": reads(math.NaN()), "stale": stale, "new": {}}})
	readings, err := store.Pods(key, nil, t0)
	require.NoError(t, err)

	reading, ok := readings.Of("good")
	assert.True(t, ok)
	assert.Equal(t, 30.0, reading.Value)
	for pod, cause := range map[string]string{"nan": "NaN", "stale": "maxAge", "new": "no value", "stranger": ErrNoMatch.Error()} {
		_, ok := readings.Of(pod)
		assert.False(t, ok, pod)
		assert.ErrorContains(t, readings.WhyNone([]string{pod}), cause)
	}
}

func TestSumOverPods(t *testing.T) {
	silent, starting := PodSample{Ready: true}, PodSample{}
	for name, c := range map[string]struct {
		pods pods
		want float64
		err  string
	}{
		"all answer":                   {pods: pods{"a": reads(10), "b": reads(24)}, want: 34},
		"ready and silent is the mean": {pods: pods{"a": reads(10), "b": reads(20), "c": silent}, want: 45},
		"unready and silent is left":   {pods: pods{"a": reads(10), "b": starting, "c": starting}, want: 10},
		"half answer":                  {pods: pods{"a": reads(10), "b": reads(math.NaN())}, want: 20},
		"fewer than half answer":       {pods: pods{"a": reads(10), "b": silent, "c": silent}, err: "only 1 of 3"},
		"no Pods":                      {err: "no value"},
	} {
		t.Run(name, func(t *testing.T) {
			store := NewStore()
			declare(store, "a", 0, v1alpha1.PerPod)(Sample{Pods: c.pods})
			reading, err := store.Object(key, web, nil, t0)
			if c.err != "" {
				assert.ErrorContains(t, err, c.err)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, c.want, reading.Value)
		})
	}
}

func TestSumWithAKeptReadingIsALowerBound(t *testing.T) {
	kept := reads(1)
	kept.Failed, kept.Time = true, t0.Add(-time.Second)
	store := NewStore()
	declare(store, "a", 0, v1alpha1.PerPod)(Sample{Pods: pods{"a": reads(2), "b": kept}})
	reading, err := store.Object(key, web, nil, t0)
	require.NoError(t, err)
	assert.Error(t, reading.Failed)
	assert.Equal(t, kept.Time, reading.Time, "a sum is as old as its oldest part")

	_, err = store.Object(key, web, selector(t, "handler=pay"), t0)
	assert.ErrorIs(t, err, ErrNoMatch)
}

func TestSourcesShareANameOverDifferentPods(t *testing.T) {
	store := NewStore()
	declare(store, "older", time.Hour, v1alpha1.PerPod)(Sample{Pods: pods{"a": reads(1)}})
	publish := declare(store, "newer", time.Minute, v1alpha1.PerPod)
	newer := types.NamespacedName{Namespace: "shop", Name: "newer"}
	value := func(pod string) float64 {
		readings, err := store.Pods(key, nil, t0)
		require.NoError(t, err)
		reading, _ := readings.Of(pod)
		return reading.Value
	}

	publish(Sample{Pods: pods{"b": reads(2)}})
	assert.Equal(t, []float64{1, 2}, []float64{value("a"), value("b")})
	assert.Equal(t, []Health{{}}, store.Health(newer, t0))

	publish(Sample{Pods: pods{"a": reads(7), "b": reads(2)}})
	assert.Equal(t, 1.0, value("a"))
	assert.ErrorContains(t, store.Health(newer, t0)[0].Clash, "MetricSource older")
}
