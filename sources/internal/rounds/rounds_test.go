package rounds

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestWhenRoundsReport(t *testing.T) {
	const ms = time.Millisecond
	for name, tc := range map[string]struct{ polls, want []time.Duration }{
		"nothing to poll":         {nil, []time.Duration{0, 2000 * ms}},
		"as soon as all are in":   {[]time.Duration{10 * ms, 30 * ms}, []time.Duration{30 * ms, 2030 * ms}},
		"a slow part apart":       {[]time.Duration{10 * ms, 900 * ms}, []time.Duration{210 * ms, 900 * ms, 2210 * ms, 2900 * ms}},
		"a hung part waits once":  {[]time.Duration{10 * ms, time.Hour}, []time.Duration{210 * ms, 2010 * ms}},
		"at the round's end":      {[]time.Duration{1900 * ms, time.Hour}, []time.Duration{2000 * ms}},
		"a late part is not lost": {[]time.Duration{2500 * ms}, []time.Duration{2000 * ms, 2700 * ms}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
				defer cancel()
				began, parts := time.Now(), make([]Part, len(tc.polls))
				var reports []time.Duration
				Run(ctx, 2*time.Second, func(round *Round) {
					for i, takes := range tc.polls {
						round.Go(&parts[i], func() {
							select {
							case <-time.After(takes):
							case <-ctx.Done():
							}
						})
					}
				}, func(time.Duration) { reports = append(reports, time.Since(began)) })
				assert.Equal(t, tc.want, reports)
			})
		})
	}
}
