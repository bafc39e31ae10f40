package decide

import (
	"math"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
)

// Observation is the state of a target and its metrics at one moment.
type Observation struct {
	// Replicas and StatusReplicas are the two counts of the scale subresource.
	Replicas, StatusReplicas int32
	// Pods are those that the target's selector matches. They may be left out unless Policy.NeedsPods.
	Pods []*corev1.Pod
	// Readings has one entry for each of Policy.Metrics, in order.
	Readings []Reading
	// ScaledToZero says that this Autoscaler put the target at zero, or adopted it there.
	ScaledToZero bool
	// New says that this Autoscaler has never seen its target, so it may adopt it at zero.
	New bool
	// Hold is the override from the annotation, if any. It may have ended.
	Hold *v1alpha1.Hold
}

// Semantics says what a metric means. It is empty for a metric that Weir does not serve.
type Semantics string

// The meanings of a metric.
const (
	Total  Semantics = "Total"
	Level  Semantics = "Level"
	PerPod Semantics = "PerPod"
)

// Reading is the latest sample of one metric. Values are in thousandths, as the HPA holds them.
type Reading struct {
	// Err is why there is no value or, with LowerBound, why the value may be too low.
	Err error
	// LowerBound marks a value that is incomplete, or kept from before a failure.
	LowerBound bool
	// Time is when the sample was taken. It tells a new sample from one already seen.
	Time time.Time
	// Value is the whole value of an Object or External metric.
	Value int64
	// Pods has the samples of a Pods, Resource or ContainerResource metric by Pod name.
	Pods map[string]PodReading

	Semantics Semantics
	// Partitions caps the proposal of a Kafka Total. Zero is no cap.
	Partitions int32
	// Awake is why the last replica must stay although the value may be zero.
	Awake string
	// Wake says that Awake also starts one replica from zero.
	Wake bool
	// Keep is how many running replicas Awake holds on to, where that is more than one.
	Keep int32
	// Work is the progress of the consumers behind the metric, where the source measures it.
	Work Work
}

// PodReading is one Pod's sample. Time and Window matter to CPU only.
type PodReading struct {
	Value  int64
	Time   time.Time
	Window time.Duration
}

// Work is the progress of a consumer group.
type Work struct {
	// Window is the span that Rate covers, up to the reading's time. Zero means not measured.
	Window time.Duration
	// Rate is the messages a second that the group completed.
	Rate float64
	// Busy says that there was backlog enough to keep every consumer working.
	Busy bool
	// Members is the number of consumers that own partitions, or zero if unknown.
	Members int32
	// Rebalancing says that partitions are changing hands.
	Rebalancing bool
}

// Milli converts a finite value to thousandths, saturating at the limits of int64.
func Milli(value float64) int64 {
	milli := math.Round(value * 1000)
	switch {
	case milli >= math.MaxInt64:
		return math.MaxInt64
	case milli <= math.MinInt64:
		return math.MinInt64
	case milli == 0 && value > 0:
		return 1 // a trickle is not idleness
	}
	return int64(milli)
}

// Add sums two values, saturating at the limits of int64.
func Add(a, b int64) int64 {
	switch sum := a + b; {
	case b > 0 && sum < a:
		return math.MaxInt64
	case b < 0 && sum > a:
		return math.MinInt64
	default:
		return sum
	}
}

// count converts a whole number of replicas, saturating at zero and the limit of int32.
func count(replicas float64) int32 {
	return int32(min(max(replicas, 0), math.MaxInt32))
}
