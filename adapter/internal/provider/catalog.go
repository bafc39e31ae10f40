package provider

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	framework "sigs.k8s.io/custom-metrics-apiserver/pkg/provider"

	"github.com/weir-autoscaler/weir/sources/api/v1alpha1"
	"github.com/weir-autoscaler/weir/sources/series"
)

const (
	// marker is always listed. Older clients take an empty group for a broken
	// one, and kubectl weir tells Weir from another adapter by it.
	marker = "weir_info"
	// Every client in the cluster downloads discovery, so it must stay small.
	// Names past the limit are served all the same.
	maxListed = 5000
	// Kinds that were not installed are looked for again this often.
	recheckKinds = 15 * time.Second
)

// catalog is what discovery lists. Probes read it, so it is built beforehand.
type catalog struct {
	custom   []framework.CustomMetricInfo
	external []framework.ExternalMetricInfo
	revision uint64
	// recheck is zero unless some described kind is missing.
	recheck time.Time
}

func newCatalog() *catalog {
	return &catalog{
		custom:   []framework.CustomMetricInfo{customInfo(namespaceKind, marker)},
		external: []framework.ExternalMetricInfo{{Metric: marker}},
	}
}

// ListAllMetrics lists the Pods and Object metrics.
func (p *Provider) ListAllMetrics() []framework.CustomMetricInfo { return p.catalog.Load().custom }

// ListAllExternalMetrics lists the External metrics.
func (p *Provider) ListAllExternalMetrics() []framework.ExternalMetricInfo {
	return p.catalog.Load().external
}

// RefreshCatalog brings the lists up to date, and reports whether it rebuilt them.
func (p *Provider) RefreshCatalog() bool {
	old, revision := p.catalog.Load(), p.store.Revision()
	if revision == old.revision && (old.recheck.IsZero() || p.now().Before(old.recheck)) {
		return false
	}
	external, byKind := p.names()
	next := newCatalog()
	next.revision = revision
	for _, name := range slices.Sorted(maps.Keys(external)) {
		next.external = append(next.external, framework.ExternalMetricInfo{Metric: name})
	}
	for groupKind, names := range byKind {
		kind, err := p.cluster.Kind(groupKind)
		if err != nil {
			next.recheck = p.now().Add(recheckKinds)
			continue
		}
		for name := range names {
			next.custom = append(next.custom, customInfo(kind, name))
		}
	}
	slices.SortFunc(next.custom[1:], func(a, b framework.CustomMetricInfo) int {
		return cmp.Or(strings.Compare(a.GroupResource.Resource, b.GroupResource.Resource),
			strings.Compare(a.GroupResource.Group, b.GroupResource.Group), strings.Compare(a.Metric, b.Metric))
	})
	next.custom = slices.Clone(next.custom[:min(len(next.custom), maxListed)])
	next.external = slices.Clone(next.external[:min(len(next.external), maxListed)])
	p.catalog.Store(next)
	return true
}

type nameSet map[string]struct{}

func (p *Provider) names() (external nameSet, byKind map[schema.GroupKind]nameSet) {
	external, byKind = nameSet{}, map[schema.GroupKind]nameSet{}
	add := func(kind schema.GroupKind, name string) {
		if byKind[kind] == nil {
			byKind[kind] = nameSet{}
		}
		byKind[kind][name] = struct{}{}
	}
	p.store.Each(func(metric series.Metric, object series.Object) {
		if metric.Semantics == v1alpha1.PerPod {
			add(podKind.GroupKind, metric.Name)
		} else {
			external[metric.Name] = struct{}{}
		}
		if object != (series.Object{}) {
			add(object.GroupKind, metric.Name)
		}
	})
	return external, byKind
}

// customInfo lists every kind but Namespace as namespaced, since that is the path it is read at.
func customInfo(kind Kind, metric string) framework.CustomMetricInfo {
	return framework.CustomMetricInfo{
		GroupResource: schema.GroupResource{Group: kind.Group, Resource: kind.Plural},
		Namespaced:    kind != namespaceKind,
		Metric:        metric,
	}
}
