package sqs

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/weir-autoscaler/weir/sources/internal/collect"
)

// queue polls at the shortest interval among its subscribers, and gives every
// reading to all of them: each call is billed.
type queue struct {
	read    func(context.Context) (depth, error)
	changed chan struct{}

	mu          sync.Mutex
	subscribers []*subscriber
}

type subscriber struct {
	interval time.Duration
	publish  func(reading)
	// told is the time of the last reading that it was given.
	told time.Time
}

func newQueue(read func(context.Context) (depth, error)) *queue {
	return &queue{read: read, changed: make(chan struct{}, 1)}
}

// subscribe has publish called with each reading until ctx ends.
func (q *queue) subscribe(ctx context.Context, interval time.Duration, publish func(reading)) {
	s := &subscriber{interval: interval, publish: publish}
	q.mu.Lock()
	defer q.mu.Unlock()
	q.subscribers = append(q.subscribers, s)
	q.wake()
	context.AfterFunc(ctx, func() {
		q.mu.Lock()
		defer q.mu.Unlock()
		q.subscribers = slices.DeleteFunc(q.subscribers, func(other *subscriber) bool { return other == s })
		q.wake()
	})
}

func (q *queue) wake() {
	select {
	case q.changed <- struct{}{}:
	default:
	}
}

func (q *queue) run(ctx context.Context) {
	var last reading
	refusals := 0
	for ctx.Err() == nil {
		var due <-chan time.Time
		interval := q.tell(last)
		if interval > 0 {
			due = time.After(time.Until(last.at.Add(collect.Delay(interval, refusals))))
		}
		select {
		case <-ctx.Done():
		case <-q.changed:
		case <-due:
			last = q.poll(ctx, interval)
			if refusals++; !collect.Refused(last.err) {
				refusals = 0
			}
		}
	}
}

func (q *queue) poll(ctx context.Context, interval time.Duration) reading {
	ctx, cancel := context.WithTimeout(ctx, collect.Timeout(interval))
	defer cancel()
	r := reading{at: time.Now()}
	r.depth, r.err = q.read(ctx)
	r.took = time.Since(r.at)
	return r
}

// tell gives a reading to those who lack it, so that a newcomer costs no call.
// It returns the shortest interval, which is zero with no subscribers.
func (q *queue) tell(last reading) (shortest time.Duration) {
	q.mu.Lock()
	subscribers := slices.Clone(q.subscribers)
	q.mu.Unlock()
	for _, s := range subscribers {
		if shortest == 0 || s.interval < shortest {
			shortest = s.interval
		}
		// A reading older than a newcomer's interval is about to be replaced.
		outdated := s.told.IsZero() && time.Since(last.at)-last.took > s.interval && !collect.Refused(last.err)
		if last.at.After(s.told) && !outdated {
			s.told = last.at
			s.publish(last)
		}
	}
	return shortest
}
