package reading

import (
	"context"
	"errors"
	"fmt"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/weir-autoscaler/weir/scaler/internal/decide"
	"github.com/weir-autoscaler/weir/scaler/internal/poll"
	"github.com/weir-autoscaler/weir/sources/series"
)

// Reader reads the metrics of one Autoscaler. It is not safe for concurrent use.
type Reader struct {
	hub                    *Hub
	namespace, podSelector string
	changed                func()
	metrics                []metric
	readings               []decide.Reading
	expires                time.Time
}

type metric struct {
	kind autoscalingv2.MetricSourceType
	// name is that of the metric or the resource.
	name, container string
	key             series.Key
	object          series.Object
	// selector is nil if there is none, and invalid is set if it cannot be parsed.
	selector labels.Selector
	invalid  error

	source string
	// expected is how long to wait for a MetricSource before asking another adapter.
	expected time.Time
	feed     *poll.Poll[decide.Reading]
	pods     map[string]decide.PodReading
}

// Open returns a reader of checked metric specs. changed must not block.
func (h *Hub) Open(namespace, podSelector string, specs []autoscalingv2.MetricSpec, changed func()) *Reader {
	r := &Reader{
		hub: h, namespace: namespace, podSelector: podSelector, changed: changed,
		metrics: make([]metric, len(specs)), readings: make([]decide.Reading, len(specs)),
	}
	for i := range specs {
		m := &r.metrics[i]
		if m.set(namespace, &specs[i]); !m.isResource() {
			h.subscribe(m.key, r)
		}
	}
	return r
}

func (m *metric) set(namespace string, spec *autoscalingv2.MetricSpec) {
	var id autoscalingv2.MetricIdentifier
	switch m.kind = spec.Type; m.kind {
	case autoscalingv2.ResourceMetricSourceType:
		id.Name = string(spec.Resource.Name)
	case autoscalingv2.ContainerResourceMetricSourceType:
		id.Name, m.container = string(spec.ContainerResource.Name), spec.ContainerResource.Container
	case autoscalingv2.PodsMetricSourceType:
		id = spec.Pods.Metric
	case autoscalingv2.ExternalMetricSourceType:
		id = spec.External.Metric
	case autoscalingv2.ObjectMetricSourceType:
		id = spec.Object.Metric
		ref := spec.Object.DescribedObject
		m.object = series.Object{GroupKind: schema.FromAPIVersionAndKind(ref.APIVersion, ref.Kind).GroupKind(), Name: ref.Name}
		if m.object.GroupKind == namespaceKind {
			m.object.Name = namespace // as for the HPA, whichever namespace is named
		}
	}
	m.name, m.key = id.Name, series.KeyOf(namespace, id.Name)
	if id.Selector != nil {
		var err error
		if m.selector, err = metav1.LabelSelectorAsSelector(id.Selector); err != nil {
			m.invalid = fmt.Errorf("metric.selector: %w", err)
		}
	}
}

func (m *metric) isResource() bool {
	return m.kind == autoscalingv2.ResourceMetricSourceType || m.kind == autoscalingv2.ContainerResourceMetricSourceType
}

// Expect says that a MetricSource served a metric before this process started, and has until a given time to reappear.
func (r *Reader) Expect(i int, until time.Time) { r.metrics[i].expected = until }

// Read returns a reading of each metric, valid until the next Read.
func (r *Reader) Read(now time.Time, pods []*corev1.Pod) []decide.Reading {
	r.expires = time.Time{}
	for i := range r.metrics {
		r.readings[i] = r.read(&r.metrics[i], now, pods)
	}
	return r.readings
}

func (r *Reader) read(m *metric, now time.Time, pods []*corev1.Pod) decide.Reading {
	if m.invalid != nil {
		return decide.Reading{Err: m.invalid}
	}
	if reading, served := r.fromStore(m, now, pods); served {
		m.stopFetching()
		m.expected = time.Time{}
		return reading
	}
	if now.Before(m.expected) {
		r.expireAt(m.expected)
		return decide.Reading{Err: poll.ErrPending}
	}
	if m.feed == nil {
		query := query{client: r.hub.client, namespace: r.namespace, podSelector: r.podSelector, metric: *m}
		m.source = query.api()
		m.feed = poll.Start(r.hub.ctx, r.hub.lanes[m.source], r.hub.interval, query.fetch, r.changed)
	}
	reading, err := m.feed.Latest(now)
	switch {
	case err == nil:
	case m.isResource():
		reading.Err = fmt.Errorf("%s: %w", m.source, err)
	default:
		reading.Err = fmt.Errorf("no MetricSource in this namespace serves it as a metric of type %s; %s: %w", m.kind, m.source, err)
	}
	return reading
}

// Pending reports whether a reading has failed only because its first answer is still to come.
func Pending(reading decide.Reading) bool {
	return errors.Is(reading.Err, poll.ErrPending) || errors.Is(reading.Err, series.ErrNotPolled)
}

// Source names the MetricSource or the API that a metric was last read from.
func (r *Reader) Source(i int) string { return r.metrics[i].source }

// Expires is when a reading from the last Read lapses unless a sample arrives, or zero.
func (r *Reader) Expires() time.Time { return r.expires }

// Fetches reports whether any metric comes from another API.
func (r *Reader) Fetches() bool {
	for i := range r.metrics {
		if r.metrics[i].feed != nil {
			return true
		}
	}
	return false
}

// Close ends the notifications and the fetching.
func (r *Reader) Close() {
	for i := range r.metrics {
		r.metrics[i].stopFetching()
		r.hub.unsubscribe(r.metrics[i].key, r)
	}
}

// PodsOnce reads a per-Pod metric, and waits for the answer if another adapter serves it.
func (h *Hub) PodsOnce(ctx context.Context, namespace, podSelector string, id autoscalingv2.MetricIdentifier, pods []*corev1.Pod) decide.Reading {
	answered := make(chan struct{}, 1)
	spec := autoscalingv2.MetricSpec{Type: autoscalingv2.PodsMetricSourceType, Pods: &autoscalingv2.PodsMetricSource{Metric: id}}
	r := h.Open(namespace, podSelector, []autoscalingv2.MetricSpec{spec}, func() {
		select {
		case answered <- struct{}{}:
		default:
		}
	})
	defer r.Close()
	for {
		reading := r.Read(time.Now(), pods)[0]
		if !Pending(reading) {
			return reading
		}
		select {
		case <-answered:
		case <-ctx.Done():
			return reading
		}
	}
}

func (r *Reader) expireAt(t time.Time) {
	if r.expires.IsZero() || t.Before(r.expires) {
		r.expires = t
	}
}

func (m *metric) stopFetching() {
	if m.feed != nil {
		m.feed.Stop()
		m.feed, m.source = nil, ""
	}
}
