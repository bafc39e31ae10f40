package v1alpha1

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const until = `"until":"2027-03-01T20:00:00+01:00"`

func TestAHoldEndsAtItsTime(t *testing.T) {
	hold, err := ParseHold(` {"exactly":0,` + until + "}\r\n")
	require.NoError(t, err)
	assert.Equal(t, new(int32(0)), hold.Exactly)
	end := time.Date(2027, 3, 1, 19, 0, 0, 0, time.UTC)
	assert.True(t, hold.Active(end.Add(-time.Nanosecond)))
	assert.False(t, hold.Active(end))
	assert.False(t, (*Hold)(nil).Active(end))
}

func TestABadHoldIsRefusedWithItsCause(t *testing.T) {
	for value, cause := range map[string]string{
		"5":                                   "not a JSON object",
		"null":                                "one of min and exactly",
		`{"min":1,"exactly":1,` + until + "}": "one of min and exactly",
		`{"min":0,` + until + "}":             "min must be at least 1",
		`{"exactly":-1,` + until + "}":        "exactly must not be negative",
		`{"min":1}`:                           "until is required",
		`{"min":1,"until":"tomorrow"}`:        "tomorrow",
		`{"min":1,"for":"1h"}`:                `unknown field "for"`,
		`{"min":1,` + until + "} {}":          "text follows",
		`{"min":1,"until":"9999-12-31T23:00:00-05:00"}`:                       "years 1970 to 9999",
		`{"min":1,"reason":"` + strings.Repeat("x", 257) + `",` + until + "}": "reason is longer",
	} {
		_, err := ParseHold(value)
		assert.ErrorContains(t, err, cause, value)
	}
}

func FuzzHoldSurvivesARoundTrip(f *testing.F) {
	f.Add(`{"min":3,"reason":"launch <é>","by":"ops",` + until + "}")
	f.Add(`{"exactly":0,"until":"2027-03-01T20:00:00.5Z"}`)
	f.Fuzz(func(t *testing.T, value string) {
		hold, err := ParseHold(value)
		if err != nil {
			return
		}
		written, err := hold.Annotation()
		require.NoError(t, err)
		again, err := ParseHold(written)
		require.NoError(t, err)
		require.True(t, hold.Until.Equal(&again.Until))
		again.Until = hold.Until
		require.Equal(t, hold, again)
	})
}
