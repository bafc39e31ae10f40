// Package poll repeats reads in the background, so that no decision waits on one.
package poll

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"
)

// Timeout bounds one read.
const Timeout = 10 * time.Second

var (
	// ErrPending is the result until the first read ends.
	ErrPending = errors.New("no answer yet")
	errTimeout = fmt.Errorf("no answer within %s", Timeout)
	errStale   = errors.New("the last answer is too old, because other reads of the same API hang")
)

// Lanes bounds the reads in flight to one API. A read that last timed out moves to a lane of its
// own, where it neither delays those that work nor fills the API server with hung requests.
type Lanes struct{ fast, slow chan struct{} }

// NewLanes returns the lanes for one API.
func NewLanes() Lanes {
	return Lanes{fast: make(chan struct{}, 32), slow: make(chan struct{}, 8)}
}

// Poll holds the latest result of a repeated read. It uses no goroutine between reads.
type Poll[T any] struct {
	lanes Lanes
	every time.Duration
	read  func(context.Context) (T, error)
	done  func()
	stop  context.CancelFunc

	mu    sync.Mutex
	timer *time.Timer
	value T
	err   error
	at    time.Time
}

// Start reads at once and then at a fixed rate, and calls done after each read. None of these calls overlap.
func Start[T any](ctx context.Context, lanes Lanes, every time.Duration, read func(context.Context) (T, error), done func()) *Poll[T] {
	ctx, stop := context.WithCancel(ctx)
	p := &Poll[T]{lanes: lanes, every: every, read: read, done: done, stop: stop, err: ErrPending}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(0, func() { p.run(ctx) })
	return p
}

// Latest returns the result of the last read. A failed read leaves no value behind.
func (p *Poll[T]) Latest(now time.Time) (value T, err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.err == nil && now.Sub(p.at) > 2*p.every+Timeout {
		return value, errStale
	}
	return p.value, p.err
}

// Stop ends the polling, and any read in flight.
func (p *Poll[T]) Stop() {
	p.stop()
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer.Stop()
}

func (p *Poll[T]) run(ctx context.Context) {
	lane := p.lanes.fast
	if _, err := p.Latest(time.Now()); errors.Is(err, errTimeout) {
		lane = p.lanes.slow
	}
	select {
	case lane <- struct{}{}:
	case <-ctx.Done():
		return
	}
	started := time.Now()
	value, err := p.readOnce(ctx)
	<-lane
	if ctx.Err() != nil {
		return
	}
	p.mu.Lock()
	p.value, p.err, p.at = value, err, time.Now()
	p.mu.Unlock()
	p.done()

	p.mu.Lock()
	defer p.mu.Unlock()
	if ctx.Err() == nil {
		p.timer.Reset(p.every - time.Since(started))
	}
}

func (p *Poll[T]) readOnce(ctx context.Context) (T, error) {
	ctx, cancel := context.WithTimeout(ctx, Timeout)
	defer cancel()
	value, err := p.read(ctx)
	if err != nil && ctx.Err() != nil {
		err = errTimeout
	}
	return value, err
}
