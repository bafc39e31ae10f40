package collect

import (
	"context"
	"time"
)

const maxBackoff = 30 * time.Second

// Timeout is how long one poll may take: at least a few seconds, for a slow
// backend on a short interval, and short enough to name the cause by maxAge.
func Timeout(interval time.Duration) time.Duration {
	return min(max(interval, 5*time.Second), 30*time.Second)
}

// Delay is the time from the start of one poll to the start of the next. It
// doubles with each refusal in a row, since asking again makes those worse.
func Delay(interval time.Duration, refusals int) time.Duration {
	return max(interval, min(interval<<min(refusals, 10), maxBackoff))
}

// Refused reports whether the backend turned a poll down, rather than failed at it.
func Refused(err error) bool {
	reason := ReasonOf(err)
	return reason == Throttled || reason == Unauthorized
}

// Every polls now and after each interval, until ctx ends.
func Every(ctx context.Context, interval time.Duration, poll func(context.Context) Result, publish func(Result)) {
	refusals := 0
	for {
		started := time.Now()
		pollCtx, cancel := context.WithTimeout(ctx, Timeout(interval))
		result := poll(pollCtx)
		cancel()
		if ctx.Err() != nil {
			return
		}
		result.Took = time.Since(started)
		publish(result)

		if refusals++; !Refused(result.Err) {
			refusals = 0
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(Delay(interval, refusals) - time.Since(started)):
		}
	}
}
