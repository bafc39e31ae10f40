package series

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/weir-autoscaler/weir/sources/api/v1alpha1"
)

// Key identifies a metric. Letter case does not count, because client-go
// lowercases the names of external metrics.
type Key struct{ namespace, metric string }

// KeyOf returns the key of a metric in a namespace.
func KeyOf(namespace, metric string) Key {
	return Key{namespace, strings.ToLower(metric)}
}

// Object is the object that a metric describes.
type Object struct {
	schema.GroupKind
	Name string
}

// Source is what a MetricSource serves.
type Source struct {
	types.NamespacedName
	// Created settles a clash of names: the older source serves.
	Created time.Time
	MaxAge  time.Duration
	// Describes is the zero Object unless the metrics are also Object metrics.
	Describes Object
	Metrics   []Metric
}

// entry is one metric of one source.
type entry struct {
	Metric
	key    Key
	source *Source
	// oldest says that no other source has an older claim to the name.
	oldest bool
	// sample is the last one that did not fail; failure is set if the latest did.
	sample  Sample
	failure error
}

// ErrNotPolled is the cause of a failed read until a source's first poll ends.
var ErrNotPolled = errors.New("it has not been polled yet")

// Store is safe for concurrent use. The zero Store is not; call NewStore.
type Store struct {
	mu sync.RWMutex
	// byKey lists the claims to a name, oldest source first.
	byKey       map[Key][]*entry
	bySource    map[types.NamespacedName][]*entry
	revision    uint64
	subscribers []func(Key)
}

// NewStore returns an empty store.
func NewStore() *Store {
	return &Store{byKey: map[Key][]*entry{}, bySource: map[types.NamespacedName][]*entry{}}
}

// Subscribe calls changed whenever a metric gets a sample, appears or goes.
// It runs on the writer's goroutine, so it must not block.
func (s *Store) Subscribe(changed func(Key)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subscribers = append(s.subscribers, changed)
}

// Declare adds a source, with no values yet. It replaces any of the same name.
func (s *Store) Declare(source Source) {
	s.update(func() []*entry {
		dropped := s.drop(source.NamespacedName)
		entries := make([]*entry, len(source.Metrics))
		for i, metric := range source.Metrics {
			e := &entry{Metric: metric, key: KeyOf(source.Namespace, metric.Name), source: &source}
			e.sample.Unknown = ErrNotPolled
			entries[i] = e
			s.setClaims(e.key, append(s.byKey[e.key], e))
		}
		s.bySource[source.NamespacedName] = entries
		return slices.Concat(dropped, entries)
	})
}

// Remove forgets a source and its values.
func (s *Store) Remove(name types.NamespacedName) {
	s.update(func() []*entry { return s.drop(name) })
}

// Publish records one poll: a sample for each metric, in the order declared.
func (s *Store) Publish(name types.NamespacedName, samples []Sample) {
	s.update(func() []*entry {
		entries := s.bySource[name]
		for i, e := range entries {
			if e.failure = samples[i].Err; e.failure == nil {
				e.sample = samples[i]
			}
		}
		return entries
	})
}

// update applies a change, then tells subscribers, who may read at once.
func (s *Store) update(change func() []*entry) {
	s.mu.Lock()
	changed, subscribers := change(), s.subscribers
	s.mu.Unlock()
	for _, notify := range subscribers {
		for _, e := range changed {
			notify(e.key)
		}
	}
}

func (s *Store) drop(name types.NamespacedName) []*entry {
	s.revision++
	entries := s.bySource[name]
	delete(s.bySource, name)
	for _, e := range entries {
		s.setClaims(e.key, slices.DeleteFunc(s.byKey[e.key], func(other *entry) bool { return other == e }))
	}
	return entries
}

func (s *Store) setClaims(key Key, claims []*entry) {
	slices.SortStableFunc(claims, byAge)
	for i, e := range claims {
		e.oldest = i == 0
	}
	if s.byKey[key] = claims; len(claims) == 0 {
		delete(s.byKey, key)
	}
}

// byAge breaks ties by name, so that every replica picks the same source.
func byAge(a, b *entry) int {
	return cmp.Or(a.source.Created.Compare(b.source.Created), cmp.Compare(a.source.Name, b.source.Name))
}

// serving returns the claims that answer for a name: the oldest, and with it
// the other PerPod ones if it is PerPod itself.
func (s *Store) serving(key Key) []*entry {
	claims := s.byKey[key]
	if len(claims) <= 1 {
		return claims
	}
	if claims[0].Semantics != v1alpha1.PerPod {
		return claims[:1]
	}
	return slices.DeleteFunc(slices.Clone(claims), func(e *entry) bool { return e.Semantics != v1alpha1.PerPod })
}
