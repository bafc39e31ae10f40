package v1alpha1

import "time"

// Type is the name of the backend's field: kafka, sqs, pods or prometheus.
// It is empty if the resource has only a backend that a later version added.
func (s *MetricSourceSpec) Type() string {
	name, _ := s.backend()
	return name
}

// Timing returns the interval and maxAge, after defaults. The defaults depend
// on the backend, which a CRD's schema cannot express.
func (s *MetricSourceSpec) Timing() (interval, maxAge time.Duration) {
	_, interval = s.backend()
	if s.Interval != nil {
		interval = s.Interval.Duration
	}
	if s.MaxAge != nil {
		return interval, s.MaxAge.Duration
	}
	return interval, max(3*interval, 10*time.Second)
}

func (s *MetricSourceSpec) backend() (name string, defaultInterval time.Duration) {
	switch {
	case s.Kafka != nil:
		return "kafka", time.Second
	case s.Pods != nil:
		return "pods", 2 * time.Second
	case s.SQS != nil:
		return "sqs", 5 * time.Second
	case s.Prometheus != nil:
		return "prometheus", 15 * time.Second
	}
	return "", 0
}
