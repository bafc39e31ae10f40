package pods

import (
	"slices"
	"time"
)

// A window keeps about this many spans, however short the interval is.
const maxSpans = 32

// span is what one or more scrapes in a row found: a gauge's readings and their
// number, or a counter's increase and the seconds that it took.
type span struct {
	from, to    time.Time
	sum, weight float64
}

// window is the spans of the recent past, oldest first.
type window []span

// add drops the spans that lie mostly before the window. Judging by the middle
// keeps their number the same when scrapes are a little early or late.
func (w *window) add(latest span, length time.Duration) {
	start := latest.to.Add(-length)
	*w = slices.DeleteFunc(*w, func(s span) bool { return !s.from.Add(s.to.Sub(s.from) / 2).After(start) })
	if n := len(*w); n > 0 && latest.to.Sub((*w)[n-1].from) <= 2*length/maxSpans {
		last := &(*w)[n-1]
		last.to, last.sum, last.weight = latest.to, last.sum+latest.sum, last.weight+latest.weight
		return
	}
	*w = append(*w, latest)
}

func (w *window) mean() float64 {
	var sum, weight float64
	for _, s := range *w {
		sum, weight = sum+s.sum, weight+s.weight
	}
	return sum / weight
}
