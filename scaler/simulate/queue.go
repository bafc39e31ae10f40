package simulate

import "time"

// arrivals reads a series of intervals forwards, as a running total over time.
type arrivals struct {
	rest []Interval
	// start and before are the time and the total at the start of rest.
	start  time.Duration
	before float64
}

func (a *arrivals) next() {
	a.start, a.before, a.rest = a.start+a.rest[0].Length, a.before+a.rest[0].Messages, a.rest[1:]
}

func (a *arrivals) totalAt(t time.Duration) float64 {
	for len(a.rest) > 0 && t >= a.start+a.rest[0].Length {
		a.next()
	}
	if len(a.rest) == 0 {
		return a.before
	}
	return a.before + a.rest[0].Messages*float64(t-a.start)/float64(a.rest[0].Length)
}

// timeOf returns when the running total passed a value.
func (a *arrivals) timeOf(total float64) time.Duration {
	for len(a.rest) > 0 && total >= a.before+a.rest[0].Messages {
		a.next()
	}
	if len(a.rest) == 0 {
		return a.start
	}
	return a.start + time.Duration(float64(a.rest[0].Length)*(total-a.before)/a.rest[0].Messages)
}

// openingRate is the mean rate over the first span of the intervals, or all of them if they are shorter.
func openingRate(intervals []Interval, span time.Duration) float64 {
	a := arrivals{rest: intervals}
	total := a.totalAt(span)
	if len(a.rest) == 0 {
		span = a.start
	}
	return total / span.Seconds()
}

// queue is a first-in, first-out fluid.
type queue struct {
	tail, head       arrivals
	now              time.Duration
	arrived, handled float64
	// lastHandled is what the last tick handled.
	lastHandled float64
	// waits has the messages handled after each whole number of ticks.
	waits []float64
}

func newQueue(intervals []Interval) *queue {
	return &queue{tail: arrivals{rest: intervals}, head: arrivals{rest: intervals}}
}

func (q *queue) backlog() float64 { return q.arrived - q.handled }

// advance plays the tick that ends at a time, and returns how many messages arrived in it.
func (q *queue) advance(to time.Duration, capacity float64) float64 {
	before := q.arrived
	q.now, q.arrived = to, q.tail.totalAt(to)
	q.handle(min(q.handled+capacity, q.arrived))
	return q.arrived - before
}

func (q *queue) handle(upTo float64) {
	if q.lastHandled = upTo - q.handled; q.lastHandled <= 0 {
		return
	}
	wait := q.now - tick/2 - q.head.timeOf(q.handled+q.lastHandled/2)
	ticks := int(max(wait+tick/2, 0) / tick)
	if more := ticks + 1 - len(q.waits); more > 0 {
		q.waits = append(q.waits, make([]float64, more)...)
	}
	q.waits[ticks] += q.lastHandled
	q.handled = upTo
}

// wait returns the seconds within which a share of the handled messages was taken.
func (q *queue) wait(share float64) float64 {
	var sum float64
	for ticks, messages := range q.waits {
		if sum += messages; sum >= share*q.handled {
			return (time.Duration(ticks) * tick).Seconds()
		}
	}
	return q.longestWait()
}

func (q *queue) longestWait() float64 {
	return (time.Duration(max(len(q.waits)-1, 0)) * tick).Seconds()
}
