package collect

import "time"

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
