package controller

import (
	"github.com/prometheus/client_golang/prometheus"

	"github.com/weir-autoscaler/weir/internal/health"
)

type metrics struct {
	sampleToWrite          prometheus.Histogram
	evaluations            prometheus.Counter
	decisions, writeErrors *prometheus.CounterVec
}

var (
	desiredReplicas = perAutoscaler("desired_replicas", "The count last decided.")
	currentReplicas = perAutoscaler("current_replicas", "The count in the target's spec.")
	maxReplicas     = perAutoscaler("max_replicas", "The Autoscaler's maxReplicas.")
	troubleGauge    = perAutoscaler("condition", "1 for each condition that calls for attention.", "condition", "reason")
)

func perAutoscaler(name, help string, labels ...string) *prometheus.Desc {
	return prometheus.NewDesc("weir_autoscaler_"+name, help, append([]string{"namespace", "name"}, labels...), nil)
}

func newMetrics() metrics {
	counters := func(name, help, label string, values ...string) *prometheus.CounterVec {
		vec := prometheus.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
		// A series that starts at zero lets a rate see its first increase.
		for _, value := range values {
			vec.WithLabelValues(value)
		}
		return vec
	}
	return metrics{
		sampleToWrite: prometheus.NewHistogram(prometheus.HistogramOpts{
			Name: "weir_scaler_sample_to_write_seconds", Help: "Time from a sample to the end of the scale write that it called for.",
			Buckets: prometheus.DefBuckets,
		}),
		evaluations: prometheus.NewCounter(prometheus.CounterOpts{Name: "weir_scaler_evaluations_total", Help: "Evaluations of an Autoscaler."}),
		decisions:   counters("weir_scaler_decisions_total", "Changes of a count that were written.", "direction", "up", "down"),
		writeErrors: counters("weir_scaler_write_errors_total", "Writes to the API server that failed.", "kind", "scale", "status", "pod"),
	}
}

// Describe implements prometheus.Collector.
func (c *Controller) Describe(descs chan<- *prometheus.Desc) {
	for _, collector := range c.metrics.collectors() {
		collector.Describe(descs)
	}
	for _, desc := range []*prometheus.Desc{desiredReplicas, currentReplicas, maxReplicas, troubleGauge} {
		descs <- desc
	}
}

// Collect implements prometheus.Collector. The series of each Autoscaler come from the leader alone.
func (c *Controller) Collect(out chan<- prometheus.Metric) {
	for _, collector := range c.metrics.collectors() {
		collector.Collect(out)
	}
	for _, row := range c.gaugeRows() {
		gauge := func(desc *prometheus.Desc, value int32, labels ...string) {
			out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), append([]string{row.namespace, row.name}, labels...)...)
		}
		gauge(desiredReplicas, row.desired)
		gauge(currentReplicas, row.current)
		gauge(maxReplicas, row.most)
		for _, c := range row.conditions {
			if health.Troubled(c) {
				gauge(troubleGauge, 1, string(c.Type), c.Reason)
			}
		}
	}
}

func (m *metrics) collectors() []prometheus.Collector {
	return []prometheus.Collector{m.sampleToWrite, m.evaluations, m.decisions, m.writeErrors}
}

type gaugeRow struct {
	namespace, name        string
	desired, current, most int32
	conditions             []condition
}

// gaugeRows copies what a scrape needs, so that the lock is not held while it is encoded.
func (c *Controller) gaugeRows() []gaugeRow {
	c.mu.Lock()
	defer c.mu.Unlock()
	var rows []gaugeRow
	for name, a := range c.autoscalers {
		if a.term == nil {
			continue
		}
		row := gaugeRow{name.Namespace, name.Name, a.memory.replicas, a.memory.replicas, a.spec.maxReplicas, a.report.conditions}
		if a.decided {
			row.desired = a.decision.Replicas
		}
		rows = append(rows, row)
	}
	return rows
}
