package arrivals

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

var (
	clean   = []Row{{time.Minute, 1200}, {time.Minute, 0}, {time.Minute, 7.5}}
	morning = time.Date(2027, time.March, 15, 8, 0, 0, 0, time.UTC)
)

func utf16(text string) string {
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	return encoded
}

// exports all hold the same three minutes.
var exports = []struct {
	name, text string
	options    Options
	start      time.Time
}{
	{name: "seconds", text: "second,messages\n0,1200\n60,0\n120,7.5\n"},
	{name: "no header", text: "0,1200\n60,0\n120,7.5"},
	{name: "minutes", text: "Minute,Messages\n0,1200\n1,0\n2,7.5\n"},
	{name: "columns swapped", text: "messages,second\n1200,0\n0,60\n7.5,120\n"},
	{name: "title, gaps and a total", text: "\ufeffOrders, 2027\r\n,,\r\nsecond,messages,\r\n0,\"1,200\",\r\n\r\n60,0,\r\n120,7.5,\r\nTotal,1207.5\r\n"},
	{name: "UTF-16 with tabs", text: utf16("second\tmessages\r\n0\t1200\r\n60\t0\r\n120\t7.5\r\n")},
	{name: "an index and a label", text: ",time,topic,n\n0,0,orders,1200\n1,60,orders,0\n2,120,orders,7.5\n"},
	{name: "over midnight", text: "Time,n\n11:59 PM,1200\n12:00 AM,0\n12:01 AM,7.5\n"},
	{name: "a date that could be either", text: "Time,n\n1/2/2027 8:00,1200\n1/2/2027 8:01,0\n1/2/2027 8:02,7.5\n"},
	{name: "Grafana", start: morning, text: "sep=,\n\"Time\",\"sum(increase(in{a=\"\"b\"\"}[1m]))\"\n2027-03-15 08:00:00,1200\n2027-03-15 08:01:00,0\n2027-03-15 08:02:00,7.5\n"},
	{name: "Grafana unformatted, as rates", start: morning, options: Options{PerSecond: true, Column: "IN"},
		text: "Time,out,in\n1805097600000,1,20\n1805097660000,1,0\n1805097720000,1,0.125\n"},
	{name: "newest first, with a zone", start: morning, text: "ts,n\n2027-03-15T09:02:00+01:00,7.5\n2027-03-15T08:01:00.000Z,0\n2027-03-15T08:00:00Z,1200\n"},
	{name: "German", start: morning, text: "Zeit;Anzahl\n15.03.2027 08:00;1.200\n15.03.2027 08:01;0\n15.03.2027 08:02;7,5\n"},
	{name: "date and time apart", start: morning, text: "Date,Time,n\n3/15/27,8:00 am,1200\n3/15/27,8:01 am,0\n3/15/27,8:02 am,7.5\n"},
	{name: "dates that lost their format", start: morning, text: "Time,n\n46461.333333,1200\n46461.334028,0\n46461.334722,7.5\n"},
}

func TestExportsGiveTheSameTrace(t *testing.T) {
	for _, c := range exports {
		t.Run(c.name, func(t *testing.T) {
			trace, err := Read(strings.NewReader(c.text), c.options)
			require.NoError(t, err)
			assert.Equal(t, clean, trace.Rows)
			assert.True(t, c.start.Equal(trace.Start), "starts at %s", trace.Start)
		})
	}
}

func TestBadAndAmbiguousRowsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "no row has a time",
		"second,messages\n0,5\n":             "at least two rows",
		"second,messages\nabc,5\n1,5\n2,5\n": `line 2: "abc" is not a time`,
		"second,messages\n0,x\n1,5\n":        `line 2: "x" is not a number`,
		"t,n\n0,5\n\n1,-5\n":                 `line 4: "-5" is not a number of messages: it is negative`,
		"t,n\n0,5\n1,\n2,5\n":                "line 3: \"\" is not a number of messages: the cell is empty",
		"t,n\n0,5\n#REF!,5\n2,5\n":           `line 3: "#REF!"`,
		"t,n\nn/a,n/a\n1,5\n2,5\n":           `line 2: "n/a"`,
		"t,n\n0,5\n1,NaN\n":                  `line 3: "NaN"`,
		"t,n\n0,5\n1,1e999\n":                `line 3: "1e999"`,
		"t,n\n0,5\n1,1.2 K\n":                "without units",
		"t,n\n0,5\n1,1,200\n":                "line 3: it has 3 columns and not 2",
		"t,n\n0,5\n9,5\n7,5\n10,5\n":         `line 4: "7" is not later than the time on line 3`,
		"t;n\n0;1.200\n1;5\n":                `line 2: "1.200" may be 1.2 or 1200`,
		"t,n\n1/2/27,5\n2/2/27,5\n":          "--date-order",
		"Time,in,out\n0,1,2\n1,1,2\n":        "--column",
		"t,n\n0,5\n1,\x1b[2J\n":              `"\x1b[2J"`,
		strings.Repeat(" ", MaxBytes+1):      "limit of 32 MiB",
	} {
		_, err := Read(strings.NewReader(text), Options{})
		assert.ErrorContains(t, err, want, "%.60q", text)
	}
}

func TestDateOrderSettlesDates(t *testing.T) {
	trace, err := Read(strings.NewReader("t,n\n1/2/27,5\n2/2/27,5\n"), Options{DateOrder: "dmy"})
	require.NoError(t, err)
	assert.Equal(t, 24*time.Hour, trace.Rows[0].Length)
}

func FuzzRead(f *testing.F) {
	for _, c := range exports {
		f.Add(c.text, c.options.Column)
	}
	f.Fuzz(func(t *testing.T, text, column string) {
		trace, err := Read(strings.NewReader(text), Options{Column: column})
		if err != nil {
			require.NotContains(t, err.Error(), "\x1b")
			return
		}
		require.GreaterOrEqual(t, len(trace.Rows), 2)
		for _, row := range trace.Rows {
			require.True(t, row.Length > 0 && row.Messages >= 0, "%+v", row)
		}
	})
}
