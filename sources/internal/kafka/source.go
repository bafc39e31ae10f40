package kafka

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/IBM/sarama"

	"github.com/weir-autoscaler/weir/internal/flow"
	"github.com/weir-autoscaler/weir/sources/api/v1alpha1"
	"github.com/weir-autoscaler/weir/sources/internal/collect"
)

// maxTopics is also the most that a spec can list.
const maxTopics = 1000

var errTooManyTopics = collect.Fail(collect.LimitExceeded,
	fmt.Sprintf("the group has commits for more than %d topics: list those that matter in spec.kafka.topics", maxTopics))

// source is one MetricSource. Apart from estate, it belongs to its cluster's goroutine.
type source struct {
	ctx      context.Context
	spec     *v1alpha1.KafkaSource
	interval time.Duration
	config   flow.Config
	// end is where the log ends for these consumers.
	end     bound
	publish func(collect.Result)

	// index is the place in the cluster's sources.
	index int
	group *group
	// views are in the order of their topics' names. They follow the commits read at chosenAt.
	views    []*view
	chosenAt moment

	// round is when the latest poll began, and due when the next will.
	round, due moment
	polling    bool
	// withheldSince is when a result was first kept back to be completed, unless one has been published since.
	withheldSince       moment
	published, troubled bool

	// estate is where a source leaves its history when it ends, and legacy where
	// it may find that of the source it replaced. So an edit or a rotated Secret
	// restarts neither rates nor clocks.
	estate, legacy *estate
}

type estate = atomic.Pointer[map[string]*flow.Topic]

// view is what one source knows of one topic.
type view struct {
	topic   *topic
	history *flow.Topic
	// probes are of the topic with this id. One made anew has another.
	probes []probe
	probed sarama.Uuid

	// These hold the latest measurement. With err, reading lacks some partitions or all.
	reading  flow.Reading
	err      error
	answered int
}

func newSource(ctx context.Context, from collect.Source, publish func(collect.Result)) *source {
	spec := from.Spec.Kafka
	s := &source{ctx: ctx, spec: spec, interval: from.Interval, publish: publish, estate: new(estate)}
	s.config.DrainWithin, s.config.StuckAfter = spec.Periods()
	s.config.Earliest = spec.OffsetReset == v1alpha1.KafkaEarliest
	if spec.Isolation == v1alpha1.KafkaReadCommitted {
		s.end = lastStable
	}
	return s
}

// chooseTopics keeps the views in line with the spec's topics or, if it has none, with the group's commits.
func (s *source) chooseTopics(c *cluster) {
	if len(s.spec.Topics) > 0 {
		if s.views == nil {
			s.setTopics(c, slices.Compact(slices.Sorted(slices.Values(s.spec.Topics))))
		}
		return
	}
	if s.chosenAt == s.group.readAt {
		return
	}
	s.chosenAt = s.group.readAt
	var names []string
	for name, commits := range s.group.commits {
		if !s.tooManyTopics() && hasCommit(commits) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	if !slices.EqualFunc(names, s.views, func(name string, v *view) bool { return name == v.topic.name }) {
		s.setTopics(c, names)
	}
}

func (s *source) tooManyTopics() bool {
	return len(s.spec.Topics) == 0 && len(s.group.commits) > maxTopics
}

func hasCommit(commits map[int32]*sarama.OffsetFetchResponseBlock) bool {
	for commit := range maps.Values(commits) {
		if commit.Offset >= 0 {
			return true
		}
	}
	return false
}

func (s *source) setTopics(c *cluster, names []string) {
	old := make(map[string]*view, len(s.views))
	for _, v := range s.views {
		old[v.topic.name] = v
	}
	s.views = make([]*view, len(names))
	for i, name := range names {
		if s.views[i] = old[name]; s.views[i] == nil {
			s.views[i] = &view{topic: c.useTopic(name)}
		}
		delete(old, name)
	}
	for _, v := range old {
		c.releaseTopic(v.topic)
	}
}

func (s *source) bequeath() {
	histories := s.inheritance()
	if histories == nil {
		histories = map[string]*flow.Topic{}
	}
	for _, v := range s.views {
		if v.history != nil {
			histories[v.topic.name] = v.history
		}
	}
	s.estate.Store(&histories)
}

// inheritance returns the histories of the source that this one replaced, once.
func (s *source) inheritance() map[string]*flow.Topic {
	legacy := s.legacy
	if s.legacy = nil; legacy == nil {
		return nil
	}
	if histories := legacy.Swap(nil); histories != nil {
		return *histories
	}
	return nil
}
