package provider

import (
	"context"
	"errors"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/metrics/pkg/apis/custom_metrics"
	framework "sigs.k8s.io/custom-metrics-apiserver/pkg/provider"

	"github.com/weir-autoscaler/weir/sources/series"
)

var errNoObject = errors.New("no object with this metric matches the request")

// query is one read of the custom metrics API: of one object if name is set,
// and otherwise of those that objects selects.
type query struct {
	namespace, name string
	resource        schema.GroupResource
	objects         labels.Selector
	metric          string
	series          labels.Selector
	// identity is what each item says of the metric and its selector.
	identity custom_metrics.MetricIdentifier
}

// GetMetricByName returns the metric of one object.
func (p *Provider) GetMetricByName(
	ctx context.Context, name types.NamespacedName, info framework.CustomMetricInfo, metricSelector labels.Selector,
) (*custom_metrics.MetricValue, error) {
	items, err := p.custom(ctx, query{
		namespace: name.Namespace, name: name.Name, resource: info.GroupResource, objects: labels.Everything(),
		metric: info.Metric, series: metricSelector,
	})
	if err != nil {
		return nil, err
	}
	return &items[0], nil
}

// GetMetricBySelector returns the metric of each selected object that has one.
func (p *Provider) GetMetricBySelector(
	ctx context.Context, namespace string, selector labels.Selector, info framework.CustomMetricInfo, metricSelector labels.Selector,
) (*custom_metrics.MetricValueList, error) {
	items, err := p.custom(ctx, query{
		namespace: namespace, resource: info.GroupResource, objects: selector, metric: info.Metric, series: metricSelector,
	})
	if err != nil {
		return nil, err
	}
	return &custom_metrics.MetricValueList{Items: items}, nil
}

// custom returns at least one item, or an error.
func (p *Provider) custom(ctx context.Context, q query) ([]custom_metrics.MetricValue, error) {
	q.identity.Name = q.metric
	if !q.series.Empty() {
		// The wire's selector cannot spell "!=", ">" and "<"; it is then left out.
		q.identity.Selector, _ = metav1.ParseToLabelSelector(q.series.String())
	}
	var items []custom_metrics.MetricValue
	err := series.ErrNotServed
	if podKind.answersTo(q.resource) {
		items, err = p.pods(ctx, q)
	}
	if errors.Is(err, series.ErrNotServed) {
		items, err = p.objects(ctx, q)
	}
	if err != nil {
		if q.namespace == "" {
			q.namespace = q.name
		}
		return nil, refusal(q.metric, q.namespace, err)
	}
	return items, nil
}

func (q *query) item(kind Kind, name string, value float64, at time.Time, window time.Duration) custom_metrics.MetricValue {
	object := custom_metrics.ObjectReference{APIVersion: kind.APIVersion, Kind: kind.Kind, Name: name}
	if kind.Namespaced {
		object.Namespace = q.namespace
	}
	return custom_metrics.MetricValue{
		DescribedObject: object, Metric: q.identity,
		Timestamp: metav1.NewTime(at), WindowSeconds: windowSeconds(window), Value: quantity(value),
	}
}
