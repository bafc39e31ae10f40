package provider

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/metrics/pkg/apis/custom_metrics"

	"github.com/weir-autoscaler/weir/sources/series"
)

// objects reads a metric for the objects that MetricSources describe.
func (p *Provider) objects(ctx context.Context, q query) ([]custom_metrics.MetricValue, error) {
	var items []custom_metrics.MetricValue
	failure := series.ErrNotServed
	for _, object := range p.described(q) {
		kind, err := p.cluster.Kind(object.GroupKind)
		if err != nil || !kind.answersTo(q.resource) {
			continue
		}
		item, err := p.object(ctx, q, kind, object)
		switch {
		case err == nil:
			items = append(items, item)
		case errors.Is(failure, series.ErrNotServed) || !errors.Is(err, errNoObject):
			failure = err
		}
	}
	if len(items) == 0 {
		return nil, failure
	}
	return items, nil
}

func (p *Provider) object(ctx context.Context, q query, kind Kind, object series.Object) (custom_metrics.MetricValue, error) {
	selected := cmp.Or(q.name, object.Name) == object.Name
	if selected && !q.objects.Empty() {
		var err error
		if selected, err = p.cluster.Selects(ctx, kind, q.namespace, object.Name, q.objects); err != nil {
			return custom_metrics.MetricValue{}, err
		}
	}
	if !selected {
		return custom_metrics.MetricValue{}, errNoObject
	}
	key := series.KeyOf(cmp.Or(q.namespace, object.Name), q.metric)
	reading, err := whole(p.store.Object(key, object, q.series, p.now()))
	return q.item(kind, object.Name, reading.Value, reading.Time, reading.Window), err
}

// described lists the objects that have the metric. A path with no namespace
// reaches Namespaces alone, each through its own sources: no MetricSource can
// speak for the cluster, or for another namespace.
func (p *Provider) described(q query) []series.Object {
	var objects []series.Object
	switch {
	case q.namespace != "":
		objects = p.store.Described(series.KeyOf(q.namespace, q.metric))
	case !namespaceKind.answersTo(q.resource):
	case q.name != "":
		objects = []series.Object{{GroupKind: namespaceKind.GroupKind, Name: q.name}}
	default:
		p.store.Each(func(metric series.Metric, object series.Object) {
			if object.GroupKind == namespaceKind.GroupKind && strings.EqualFold(metric.Name, q.metric) {
				objects = append(objects, object)
			}
		})
	}
	slices.SortStableFunc(objects, func(a, b series.Object) int { return cmp.Compare(a.Name, b.Name) })
	return slices.Compact(objects)
}
