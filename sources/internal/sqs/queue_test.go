package sqs

import (
	"context"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/weir-autoscaler/weir/sources/internal/collect"
)

// countedQueue is a running queue whose calls are counted.
type countedQueue struct {
	*queue
	calls     atomic.Int64
	throttled atomic.Bool
}

func startQueue(t *testing.T) *countedQueue {
	q := &countedQueue{}
	q.queue = newQueue(func(context.Context) (depth, error) {
		if q.calls.Add(1); q.throttled.Load() {
			return nil, collect.Fail(collect.Throttled, "throttled")
		}
		return depth{}, nil
	})
	go q.run(t.Context())
	return q
}

func (q *countedQueue) callsIn(d time.Duration) int {
	synctest.Wait()
	before := q.calls.Load()
	time.Sleep(d)
	synctest.Wait()
	return int(q.calls.Load() - before)
}

func TestAQueueIsPolledAtItsReadersShortestInterval(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := startQueue(t)
		var told atomic.Int64
		for range 10 {
			q.subscribe(t.Context(), 5*time.Second, func(reading) { told.Add(1) })
		}
		assert.Equal(t, 12, q.callsIn(time.Minute+3*time.Second))
		assert.EqualValues(t, 10*13, told.Load())

		ctx, leave := context.WithCancel(t.Context())
		q.subscribe(ctx, time.Second, func(r reading) { assert.Zero(t, time.Since(r.at), "a newcomer gets no old reading") })
		assert.Equal(t, 60, q.callsIn(time.Minute))
		leave()
		assert.Equal(t, 12, q.callsIn(time.Minute))
	})
}

func TestAThrottledQueueIsAskedLessOften(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := startQueue(t)
		q.throttled.Store(true)
		q.subscribe(t.Context(), time.Second, func(reading) {})
		assert.Equal(t, 5, q.callsIn(time.Minute+10*time.Second), "S4: after 2, 6, 14, 30 and 60 s")

		var told atomic.Bool
		q.subscribe(t.Context(), time.Second, func(r reading) { told.Store(r.err != nil) })
		assert.Zero(t, q.callsIn(time.Second))
		assert.True(t, told.Load(), "a newcomer learns why, and adds no call")

		q.throttled.Store(false)
		time.Sleep(30 * time.Second)
		assert.Equal(t, 60, q.callsIn(time.Minute))
	})
}

func TestOnlyRefusalsDelayTheNextPoll(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		throttled := collect.Fail(collect.Throttled, "slow down")
		script := []error{nil, collect.Fail(collect.Unreachable, "down"), throttled, throttled, throttled, throttled, nil, nil}
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		start := time.Now()
		var polledAt []float64
		q := newQueue(func(context.Context) (depth, error) {
			polledAt = append(polledAt, time.Since(start).Seconds())
			time.Sleep(time.Second)
			return depth{}, script[len(polledAt)-1]
		})
		q.subscribe(ctx, 5*time.Second, func(reading) {
			if len(polledAt) == len(script) {
				cancel()
			}
		})
		q.run(ctx)
		assert.Equal(t, []float64{0, 5, 10, 20, 40, 70, 100, 105}, polledAt)
	})
}
