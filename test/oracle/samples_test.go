package oracle

import (
	"errors"
	"math"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/kubernetes/pkg/controller/podautoscaler/metrics"
)

var errBackend = errors.New("the backend is down")

// sample is what the metrics APIs answer for one metric.
type sample struct {
	load   float64 // over the target
	err    error
	values []int64
	pods   metrics.PodMetricsInfo
	// Only Weir's own sources know these.
	partitions int32
	awake      string
}

func (w *world) resample(m autoscalingv2.MetricSpec, now time.Time) {
	target, key := targetOf(m)
	s := w.samples[key]
	if s == nil {
		s = &sample{load: 1}
		w.samples[key] = s
	}
	if w.chance(0.25) {
		s.load = pick(w.dice, 0, 0, 0.9, 1, 1.1, 0.8+0.4*w.Float64(), 0.8+0.4*w.Float64(), w.Float64(), w.Float64(), 1+w.ExpFloat64())
	}
	if s.err != nil && w.chance(0.4) {
		s.err = nil
	} else if w.mishap(0.04) {
		s.err = errBackend
	}
	if m.Object != nil || m.External != nil {
		w.resampleWhole(s, m, target)
		return
	}
	each := s.load * milli(target)
	if target.AverageUtilization != nil {
		each *= usualRequest(key) / 100
		if m.Resource != nil {
			each *= 2
		}
	}
	s.pods = metrics.PodMetricsInfo{}
	spread := pick(w.dice, 0, 0.2)
	report := func(name string) {
		s.pods[name] = metrics.PodMetric{
			Value:     int64(math.Round(each * (1 + spread*(w.Float64()-0.5)))),
			Timestamp: now.Add(-time.Duration(pick(w.dice, 0, 5, 15)) * time.Second), Window: pick(w.dice, 15*time.Second, 30*time.Second),
		}
	}
	for _, pod := range w.pods {
		if !w.mishap(0.05) {
			report(pod.Name)
		}
	}
	if w.mishap(0.05) {
		report("long-gone")
	}
}

func (w *world) resampleWhole(s *sample, m autoscalingv2.MetricSpec, target autoscalingv2.MetricTarget) {
	value := s.load * milli(target)
	if target.AverageValue != nil {
		value *= float64(max(w.status, 1))
	}
	total := int64(math.Round(value))
	const cappedOdds, awakeOdds = 0.005, 0.005
	s.partitions, s.awake = 0, ""
	switch {
	case !w.odd:
	case w.chance(0.003):
		total = pick(w.dice, -total-1, math.MaxInt64)
	case w.chance(cappedOdds):
		s.partitions = w.between(1, 30)
	case w.chance(awakeOdds):
		s.awake = "a message is in flight"
	}
	if s.values = []int64{total}; m.External != nil && w.chance(0.3) {
		s.values = []int64{total / 3, total - total/3}
	}
}
