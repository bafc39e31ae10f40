// Package rounds polls a source that has many parts, such as Pods or queries,
// so that a slow part delays no other.
package rounds

import (
	"context"
	"sync/atomic"
	"time"
)

// Results that arrive within this time of each other are reported together.
const gather = 200 * time.Millisecond

// Part is one thing to poll. The zero Part is ready.
type Part struct{ busy atomic.Bool }

// Round is one interval's polls.
type Round struct {
	started  int
	pending  atomic.Int64
	finished chan struct{}
}

// Go runs poll in the background, unless the part's last poll still runs.
func (r *Round) Go(part *Part, poll func()) {
	if !part.busy.CompareAndSwap(false, true) {
		return
	}
	r.started++
	r.pending.Add(1)
	go func() {
		poll()
		part.busy.Store(false)
		r.pending.Add(-1)
		select {
		case r.finished <- struct{}{}:
		default:
		}
	}()
}

// Run calls begin now and after each interval, until ctx ends. It calls report
// as soon as all of a round's polls have finished, and otherwise shortly after
// any has. Both run on the caller's goroutine; took is the round's age.
func Run(ctx context.Context, interval time.Duration, begin func(*Round), report func(took time.Duration)) {
	finished := make(chan struct{}, 1)
	for ctx.Err() == nil {
		began, next := time.Now(), time.After(interval)
		round := &Round{finished: finished}
		begin(round)
		round.await(ctx, next, func() {
			if ctx.Err() == nil {
				report(time.Since(began))
			}
		})
	}
}

func (r *Round) await(ctx context.Context, next <-chan time.Time, report func()) {
	// due is nil while every finished poll has been reported.
	var due <-chan time.Time
	complete := r.started == 0
	if complete {
		report()
	}
	for {
		select {
		case <-ctx.Done():
			return
		case <-r.finished:
			if !complete && r.pending.Load() == 0 {
				complete, due = true, nil
				r.drain()
				report()
			} else if due == nil {
				due = time.After(gather)
			}
		case <-due:
			due = nil
			report()
		case <-next:
			if r.drain() || due != nil {
				report()
			}
			return
		}
	}
}

// drain takes the signal of a finished poll, and reports whether there was one.
func (r *Round) drain() bool {
	select {
	case <-r.finished:
		return true
	default:
		return false
	}
}
