package flow

import (
	"slices"
	"time"
)

const (
	// pointsPerWindow bounds a counter's size, however often it is extended.
	pointsPerWindow = 40
	// leastBasis is the shortest history from which to guess at the time before it.
	leastBasis = 500 * time.Millisecond
)

type point struct {
	at    time.Duration
	total float64
}

// counter is the recent course of a running total. One that stands still has two points.
type counter []point

func (c counter) last() point { return c[len(c)-1] }

// extend brings the counter up to a time, and forgets what is more than a window older.
func (c *counter) extend(at, window time.Duration) {
	points := *c
	n := len(points)
	switch {
	case n == 0:
		*c = counter{{at: at}}
		return
	case at <= points[n-1].at:
		return
	}
	next := point{at, points[n-1].total}
	if n > 2 && (points[n-3].total == next.total || points[n-1].at-points[n-3].at < window/pointsPerWindow) {
		points = slices.Delete(points, n-2, n-1)
	}
	stale := 0
	for stale+1 < len(points) && points[stale+1].at <= at-window {
		stale++
	}
	*c = append(slices.Delete(points, 0, stale), next)
}

// add counts messages that came evenly between since and the last point, so
// that a partition that was out of sight does not come back as a burst.
func (c counter) add(since time.Duration, count int64) {
	if count == 0 {
		return
	}
	last := len(c) - 1
	c[last].total += float64(count)
	for i := last - 1; i >= 0 && c[i].at > since; i-- {
		c[i].total += float64(count) * float64(c[i].at-since) / float64(c[last].at-since)
	}
}

// rate is the growth a second over the window that ends at the last point,
// or over as much of it as is known. The span is zero if none is.
func (c counter) rate(window time.Duration) (perSecond float64, span time.Duration) {
	if len(c) < 2 {
		return 0, 0
	}
	end := c.last()
	start := point{at: max(end.at-window, c[0].at)}
	next := slices.IndexFunc(c, func(p point) bool { return p.at > start.at })
	from, to := c[next-1], c[next]
	start.total = from.total + (to.total-from.total)*float64(start.at-from.at)/float64(to.at-from.at)
	span = end.at - start.at
	return (end.total - start.total) / span.Seconds(), span
}

// steadyRate is rate, except that it fills the part of the window before the
// history with what is known apart from its busiest stretch. A burst two
// seconds after a start would otherwise count as if it came every two seconds.
func (c counter) steadyRate(window time.Duration) (perSecond float64, span time.Duration) {
	perSecond, span = c.rate(window)
	if span == 0 || span >= window {
		return perSecond, span
	}
	var busiest point
	for i := 1; i < len(c); i++ {
		if step := c[i].total - c[i-1].total; step > busiest.total {
			busiest = point{c[i].at - c[i-1].at, step}
		}
	}
	if span-busiest.at < leastBasis {
		return perSecond, span
	}
	total := c.last().total - c[0].total
	usual := (total - busiest.total) / (span - busiest.at).Seconds()
	return (total + usual*(window-span).Seconds()) / window.Seconds(), span
}
