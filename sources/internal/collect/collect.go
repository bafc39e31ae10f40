// Package collect is the contract between the MetricSource controller and the
// collector of each backend, with the parts that all collectors need.
package collect

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/weir-autoscaler/weir/sources/api/v1alpha1"
	"github.com/weir-autoscaler/weir/sources/series"
)

// Collector polls every source of one type.
type Collector interface {
	// Plan says what a source serves and needs. It does no I/O.
	Plan(name string, spec *v1alpha1.MetricSourceSpec) Plan

	// Start returns at once, and polls the source in the background until ctx
	// ends. It calls publish after each poll, never twice at a time. An error
	// means that the spec or a Secret is unusable as it stands.
	//
	// When either changes, Start is called again before the old ctx ends, so
	// that a connection that both use stays open.
	Start(ctx context.Context, source Source, publish func(Result)) error
}

// Plan is what a source serves and needs.
type Plan struct {
	Metrics []series.Metric
	// Secrets are the names of the Secrets to load. Empty names are skipped.
	Secrets []string
}

// Source is a MetricSource with its defaults and Secrets. It is read-only.
type Source struct {
	types.NamespacedName
	Spec     *v1alpha1.MetricSourceSpec
	Interval time.Duration
	MaxAge   time.Duration
	// Secrets has every Secret of the plan, by name.
	Secrets map[string]Secret
}

// Result is the outcome of one poll.
type Result struct {
	// Err fails every metric. Without it, Samples has one sample for each
	// metric of the plan, in the same order.
	Err     error
	Samples []series.Sample

	// Warnings and Partitions go to status, which is written when they change,
	// so a message holds no times or running counts.
	Warnings   []v1alpha1.Warning
	Partitions int32

	// Took is how long the poll ran.
	Took time.Duration
}
