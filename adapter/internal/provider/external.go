package provider

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/metrics/pkg/apis/external_metrics"
	framework "sigs.k8s.io/custom-metrics-apiserver/pkg/provider"

	"github.com/weir-autoscaler/weir/sources/series"
)

// GetExternalMetric returns an item for each series that the selector matches.
func (p *Provider) GetExternalMetric(
	_ context.Context, namespace string, selector labels.Selector, info framework.ExternalMetricInfo,
) (*external_metrics.ExternalMetricValueList, error) {
	reading, err := whole(p.store.External(series.KeyOf(namespace, info.Metric), selector, p.now()))
	if err != nil {
		return nil, refusal(info.Metric, namespace, err)
	}
	items := make([]external_metrics.ExternalMetricValue, len(reading.Items))
	window := windowSeconds(reading.Window)
	for i, item := range reading.Items {
		items[i] = external_metrics.ExternalMetricValue{
			MetricName: info.Metric, MetricLabels: item.Labels,
			Timestamp: metav1.NewTime(reading.Time), WindowSeconds: window, Value: quantity(item.Value),
		}
	}
	return &external_metrics.ExternalMetricValueList{Items: items}, nil
}
