// Package podset keeps the Pods of each selector ready to hand, so that an evaluation
// searches nothing and a Pod's change costs only the sets that it may belong to.
package podset

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/client-go/tools/cache"

	"github.com/weir-autoscaler/weir/scaler/internal/kube"
	"github.com/weir-autoscaler/weir/scaler/internal/poll"
)

// Source adds a handler to the process's one Pod informer, and returns when it has seen every Pod.
type Source func(context.Context, cache.ResourceEventHandler) error

// anchor is one label that all of a selector's Pods carry. A selector with no such label has only a namespace.
type anchor struct{ namespace, key, value string }

// Index holds the sets. It leaves the Pod informer alone until Warm or Open is called.
type Index struct {
	start func()

	mu   sync.Mutex
	err  error
	pods map[string]map[string]*corev1.Pod
	sets map[anchor][]*Set
	// revision counts the sets opened and closed.
	revision int
}

// NewIndex returns an index that runs until ctx ends.
func NewIndex(ctx context.Context, source Source) *Index {
	x := &Index{err: poll.ErrPending, pods: map[string]map[string]*corev1.Pod{}, sets: map[anchor][]*Set{}}
	x.start = sync.OnceFunc(func() {
		go func() { x.synced(source(ctx, kube.Handler(x.podChanged))) }()
	})
	return x
}

// Warm starts following Pods.
func (x *Index) Warm() { x.start() }

// Set is the Pods that one selector matches in one namespace.
type Set struct {
	index    *Index
	anchor   anchor
	selector labels.Selector
	owner    string
	changed  func()

	members map[string]*corev1.Pod
	// sorted and rival follow from members. They are worked out again when fresh is false.
	fresh    bool
	revision int
	sorted   []*corev1.Pod
	rival    string
}

// Open follows a selector's Pods. owner is the workload that they are scaled for, or empty
// if they are only observed. changed must not block.
func (x *Index) Open(namespace string, selector labels.Selector, owner string, changed func()) *Set {
	x.start()
	s := &Set{index: x, anchor: anchorOf(namespace, selector), selector: selector, owner: owner, changed: changed, members: map[string]*corev1.Pod{}}
	x.mu.Lock()
	defer x.mu.Unlock()
	for name, pod := range x.pods[namespace] {
		if selector.Matches(labels.Set(pod.Labels)) {
			s.members[name] = pod
		}
	}
	x.sets[s.anchor] = append(x.sets[s.anchor], s)
	x.revision++
	return s
}

// Close ends the notifications.
func (s *Set) Close() {
	x := s.index
	x.mu.Lock()
	defer x.mu.Unlock()
	x.sets[s.anchor] = slices.DeleteFunc(x.sets[s.anchor], func(other *Set) bool { return other == s })
	if len(x.sets[s.anchor]) == 0 {
		delete(x.sets, s.anchor)
	}
	x.revision++
}

// Pods returns the members by name, which the caller must not change, and another owner
// whose set shares one of them, if any. Its error is poll.ErrPending until the Pods are listed.
func (s *Set) Pods() (pods []*corev1.Pod, rival string, err error) {
	x := s.index
	x.mu.Lock()
	defer x.mu.Unlock()
	if x.err != nil {
		return nil, "", x.err
	}
	if !s.fresh || s.revision != x.revision {
		s.sorted = slices.SortedFunc(maps.Values(s.members), func(a, b *corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
		s.fresh, s.revision, s.rival = true, x.revision, s.findRival()
	}
	return s.sorted, s.rival, nil
}

func (s *Set) findRival() (rival string) {
	if s.owner == "" {
		return ""
	}
	for _, pod := range s.sorted {
		s.index.eachSet(pod, func(other *Set) {
			if other.owner != s.owner && other.owner > rival {
				rival = other.owner
			}
		})
	}
	return rival
}

func anchorOf(namespace string, selector labels.Selector) anchor {
	requirements, _ := selector.Requirements()
	// The last in order, since app.kubernetes.io/name tells more Pods apart than /instance or /component.
	for _, r := range slices.Backward(requirements) {
		if r.Operator() == selection.Equals || r.Operator() == selection.DoubleEquals {
			return anchor{namespace, r.Key(), r.ValuesUnsorted()[0]}
		}
	}
	return anchor{namespace: namespace}
}

// eachSet visits the sets whose selector matches a Pod.
func (x *Index) eachSet(pod *corev1.Pod, visit func(*Set)) {
	try := func(a anchor) {
		for _, s := range x.sets[a] {
			if s.selector.Matches(labels.Set(pod.Labels)) {
				visit(s)
			}
		}
	}
	try(anchor{namespace: pod.Namespace})
	for key, value := range pod.Labels {
		try(anchor{pod.Namespace, key, value})
	}
}

func (x *Index) podChanged(before, after *corev1.Pod) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if before != nil {
		delete(x.pods[before.Namespace], before.Name)
		if len(x.pods[before.Namespace]) == 0 {
			delete(x.pods, before.Namespace)
		}
		x.eachSet(before, func(s *Set) {
			delete(s.members, before.Name)
			s.touch()
		})
	}
	if after != nil {
		if x.pods[after.Namespace] == nil {
			x.pods[after.Namespace] = map[string]*corev1.Pod{}
		}
		x.pods[after.Namespace][after.Name] = after
		x.eachSet(after, func(s *Set) {
			s.members[after.Name] = after
			s.touch()
		})
	}
}

func (x *Index) synced(err error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.err = err
	for _, sets := range x.sets {
		for _, s := range sets {
			s.touch()
		}
	}
}

func (s *Set) touch() {
	s.fresh = false
	s.changed()
}
