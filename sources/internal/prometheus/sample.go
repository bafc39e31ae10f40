package prometheus

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/prometheus/common/model"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/weir-autoscaler/weir/sources/internal/collect"
	"github.com/weir-autoscaler/weir/sources/internal/livepods"
	"github.com/weir-autoscaler/weir/sources/series"
)

var (
	errEmpty   = collect.Fail(collect.NoData, "the query's result is empty (emptyIsZero would read that as 0)")
	errPartial = collect.Fail(collect.Incomplete, "the server warns that it could not read all of its data")
)

// whole makes the sample of a Total or a Level.
func whole(q *query, a answer, at time.Time) series.Sample {
	if len(a.vector) == 0 {
		switch {
		case a.partial:
			return series.Sample{Err: errPartial}
		case !q.EmptyIsZero:
			return series.Sample{Unknown: errEmpty}
		}
		return series.Sample{Time: at, Items: []series.Item{{Value: 0}}}
	}
	sample := series.Sample{Time: at, Items: make([]series.Item, len(a.vector))}
	for i, s := range a.vector {
		if sample.Items[i] = itemOf(s); a.partial {
			sample.Items[i].Partial = errPartial
		}
	}
	return sample
}

func itemOf(s *model.Sample) series.Item {
	item := series.Item{Labels: make(labels.Set, len(s.Metric)), Value: float64(s.Value)}
	for name, value := range s.Metric {
		if name != model.MetricNameLabel {
			item.Labels[string(name)] = string(value)
		}
	}
	return item
}

// perPod keeps the series of Pods that exist. A server goes on giving those of
// deleted Pods for minutes.
func (p *poller) perPod(ctx context.Context, q *query, a answer, at time.Time) series.Sample {
	label := model.LabelName(cmp.Or(q.PodLabel, "pod"))
	if len(a.vector) > 0 && !slices.ContainsFunc(a.vector, func(s *model.Sample) bool { return s.Metric[label] != "" }) {
		return series.Sample{Unknown: collect.Fail(collect.InvalidSpec, fmt.Sprintf(
			"no series of the result has the label %s: keep it with sum by (%[1]s), or set podLabel", label))}
	}
	live, err := livepods.List(ctx, p.cache, p.source.Namespace, q.pods)
	if err != nil {
		return series.Sample{Err: err}
	}
	byPod := p.itemsByPod(a.vector, label)
	sample := series.Sample{Pods: map[string]series.PodSample{}}
	found := false
	for i := range live {
		pod := &live[i]
		items := byPod[pod.Name]
		if items == nil && q.EmptyIsZero && !a.partial {
			items = []series.Item{{Value: 0}}
		}
		if found = found || items != nil; items != nil || q.PodSelector != nil {
			sample.Pods[pod.Name] = series.PodSample{Items: items, Time: at, Ready: livepods.Ready(pod), Failed: a.partial}
		}
	}
	switch {
	case found || len(live) == 0:
	case a.partial:
		sample.Err = errPartial
	case len(a.vector) == 0:
		sample.Unknown = errEmpty
	default:
		sample.Unknown = collect.Fail(collect.NoData, fmt.Sprintf("no series of the result names, in its label %s, a live Pod of this source", label))
	}
	return sample
}

func (p *poller) itemsByPod(vector model.Vector, label model.LabelName) map[string][]series.Item {
	byPod := map[string][]series.Item{}
	for _, s := range vector {
		// A StatefulSet's Pods have the same names in every namespace. Beside
		// any other label than pod, namespace is likely to be an exporter's.
		if namespace := string(s.Metric["namespace"]); label == "pod" && namespace != "" && namespace != p.source.Namespace {
			continue
		}
		name := string(s.Metric[label])
		byPod[name] = append(byPod[name], itemOf(s))
	}
	return byPod
}
