package display

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestForeignTextCannotControlTheTerminal(t *testing.T) {
	s := For(&bytes.Buffer{})
	s.Linef(Bad, "%s", "a\x1b[2J\nb\u202ec\u009b")
	assert.Equal(t, "a [2J b c\n", s.String())
}

func TestColumnsAlignWithColour(t *testing.T) {
	s := Screen{colour: true}
	s.Table("", []Row{{{"▁▂", Bad}, {"x", Normal}}, Cells(Normal, "four", "y")})
	assert.Equal(t, "\x1b[31m▁▂    \x1b[0mx\nfour  y\n", s.String())
}

func TestLinesAreCutToTheWidth(t *testing.T) {
	var s Screen
	s.CutAt(7)
	s.Table("", []Row{Cells(Normal, "abc", "defg", "h")})
	assert.Equal(t, "abc  de\n", s.String())
}

func TestWhen(t *testing.T) {
	now := time.Date(2027, 3, 1, 23, 0, 0, 0, time.FixedZone("CET", 3600))
	assert.Equal(t, "23:05:23 CET (in 5m23s)", When(now.Add(323*time.Second).UTC(), now))
	assert.Equal(t, "22:59:52 CET (8s ago)", When(now.Add(-8*time.Second), now))
	assert.Equal(t, "2027-03-02 03:00:00 CET (in 4h)", When(now.Add(4*time.Hour), now))
	assert.Equal(t, "9999-12-31", When(time.Date(9999, 12, 31, 0, 0, 0, 0, time.UTC), now))
}
