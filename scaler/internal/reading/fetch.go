package reading

import (
	"context"
	"errors"
	"fmt"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"

	"github.com/weir-autoscaler/weir/scaler/internal/decide"
	"github.com/weir-autoscaler/weir/scaler/internal/kube"
)

const (
	resourceAPI = "metrics.k8s.io"
	customAPI   = "custom.metrics.k8s.io"
	externalAPI = "external.metrics.k8s.io"
)

var (
	namespaceKind = schema.GroupKind{Kind: "Namespace"}
	errNoItems    = errors.New("the reply has no values")
)

// query asks a metrics API for one metric, by the path that the HPA uses. Every path is within the namespace.
type query struct {
	client                 *kube.Client
	namespace, podSelector string
	metric                 metric
}

// reply has the fields that are read from any of the three APIs, in any version.
type reply struct {
	Items []item `json:"items"`
}

type item struct {
	// Of a custom or an external metric.
	DescribedObject struct{ Name string } `json:"describedObject"`
	Value           *resource.Quantity    `json:"value"`
}

type podUsage struct {
	Metadata   struct{ Name string } `json:"metadata"`
	Timestamp  metav1.Time           `json:"timestamp"`
	Window     metav1.Duration       `json:"window"`
	Containers []struct {
		Name  string              `json:"name"`
		Usage corev1.ResourceList `json:"usage"`
	} `json:"containers"`
}

func (q query) api() string {
	switch {
	case q.metric.isResource():
		return resourceAPI
	case q.metric.kind == autoscalingv2.ExternalMetricSourceType:
		return externalAPI
	}
	return customAPI
}

func (q query) fetch(ctx context.Context) (decide.Reading, error) {
	if q.metric.isResource() {
		return q.usage(ctx)
	}
	request, err := q.request(ctx)
	if err != nil {
		return decide.Reading{}, err
	}
	got, err := kube.ReadJSON[reply](ctx, request)
	if err != nil {
		return decide.Reading{}, err
	}
	return q.combine(got.Items)
}

func (q query) request(ctx context.Context) (*rest.Request, error) {
	m := &q.metric
	if m.kind == autoscalingv2.ExternalMetricSourceType {
		return q.selecting(q.get(schema.GroupVersion{Group: externalAPI, Version: "v1beta1"}).Resource(m.name), "labelSelector"), nil
	}
	version, err := q.client.PreferredVersion(ctx, customAPI)
	if err != nil {
		return nil, err
	}
	request := q.selecting(q.get(version), "metricLabelSelector")
	switch {
	case m.kind == autoscalingv2.PodsMetricSourceType:
		return request.Resource("pods").Name("*").SubResource(m.name).Param("labelSelector", q.podSelector), nil
	case m.object.GroupKind == namespaceKind:
		return request.Resource("metrics").Name(m.name), nil
	}
	described, err := q.client.ResourceFor(ctx, m.object.GroupKind)
	if err != nil {
		return nil, fmt.Errorf("describedObject: %w", err)
	}
	return request.Resource(described.GroupResource().String()).Name(m.object.Name).SubResource(m.name), nil
}

func (q query) get(version schema.GroupVersion) *rest.Request {
	return q.client.Get(version).Namespace(q.namespace)
}

func (q query) selecting(request *rest.Request, param string) *rest.Request {
	if q.metric.selector == nil || q.metric.selector.Empty() {
		return request
	}
	return request.Param(param, q.metric.selector.String())
}

// combine sums an external metric's items, keys a Pods metric's by Pod, and takes an object's only one.
func (q query) combine(items []item) (decide.Reading, error) {
	reading := decide.Reading{Time: time.Now()}
	switch {
	case len(items) == 0:
		return decide.Reading{}, errNoItems
	case q.metric.kind == autoscalingv2.ObjectMetricSourceType && len(items) > 1:
		return decide.Reading{}, fmt.Errorf("the reply has %d values for one object", len(items))
	case q.metric.kind == autoscalingv2.PodsMetricSourceType:
		reading.Pods = make(map[string]decide.PodReading, len(items))
	}
	for _, item := range items {
		if item.Value == nil {
			return decide.Reading{}, errors.New("the reply has an item without a value")
		}
		if value := decide.QuantityMilli(*item.Value); reading.Pods != nil {
			reading.Pods[item.DescribedObject.Name] = decide.PodReading{Value: value}
		} else {
			reading.Value = decide.Add(reading.Value, value)
		}
	}
	return reading, nil
}

func (q query) usage(ctx context.Context) (decide.Reading, error) {
	request := q.get(schema.GroupVersion{Group: resourceAPI, Version: "v1beta1"}).Resource("pods").Param("labelSelector", q.podSelector)
	got, err := kube.ReadJSON[struct{ Items []podUsage }](ctx, request)
	if err != nil {
		return decide.Reading{}, err
	}
	if len(got.Items) == 0 {
		return decide.Reading{}, errNoItems
	}
	reading := decide.Reading{Time: time.Now(), Pods: make(map[string]decide.PodReading, len(got.Items))}
	for i := range got.Items {
		pod := &got.Items[i]
		if value, ok := pod.sum(corev1.ResourceName(q.metric.name), q.metric.container); ok {
			reading.Pods[pod.Metadata.Name] = decide.PodReading{Value: value, Time: pod.Timestamp.Time, Window: pod.Window.Duration}
		}
	}
	return reading, nil
}

// sum adds up the use of one container, or of all. It is unknown if any of them lacks a figure.
func (p *podUsage) sum(name corev1.ResourceName, only string) (sum int64, known bool) {
	for _, container := range p.Containers {
		if only != "" && container.Name != only {
			continue
		}
		use, ok := container.Usage[name]
		if !ok {
			return 0, false
		}
		sum, known = decide.Add(sum, decide.QuantityMilli(use)), true
	}
	return sum, known
}
