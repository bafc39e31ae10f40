package arrivals

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

var (
	clocks = []string{" 15:04:05", " 15:04", " 3:04:05 PM", " 3:04 PM", ""}
	zones  = []string{"", "Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " UTC", " GMT", " Z0700 UTC"}

	unmistakable = layouts("2006-1-2", "2006/1/2", "2006.1.2", "2 Jan 2006", "2-Jan-2006", "2-Jan-06", "Jan 2 2006", "2 January 2006", "January 2 2006")
	dayFirst     = layouts("2/1/2006", "2/1/06", "2-1-2006", "2.1.2006", "2.1.06")
	monthFirst   = layouts("1/2/2006", "1/2/06", "1-2-2006")
	timeOfDay    = []string{"15:04:05", "15:04", "3:04:05 PM", "3:04 PM"}

	tidy = strings.NewReplacer(", ", " ", " @ ", " ", "\u00a0", " ", "\u202f", " ", " am", " AM", " pm", " PM")

	// units are the column names that say what a plain number counts.
	units = []struct {
		name *regexp.Regexp
		unit time.Duration
	}{
		{regexp.MustCompile(`(?i)(^|[^a-z])(ms|millis\w*)\b`), time.Millisecond},
		{regexp.MustCompile(`(?i)(^|[^a-z])min(ute)?s?\b`), time.Minute},
		{regexp.MustCompile(`(?i)(^|[^a-z])(h|hours?)\b`), time.Hour},
		{regexp.MustCompile(`(?i)(^|[^a-z])days?\b`), 24 * time.Hour},
	}
	// spreadsheetEpoch is day 0 of a date that has lost its format.
	spreadsheetEpoch = time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
)

func layouts(dates ...string) []string {
	var all []string
	for _, date := range dates {
		for _, clock := range clocks {
			for _, zone := range zones {
				all = append(all, date+clock+zone)
			}
		}
	}
	return all
}

// parseTimes reads the time column, and says whether it gives dates and not just distances.
func parseTimes(t *table, order string) (times []time.Time, dated bool, err error) {
	first := t.times[0].text
	_, point := decimalPoint.parse(first)
	if _, comma := decimalComma.parse(first); point || comma {
		return parseOffsets(t)
	}
	if times = parseDates(t.times, timeOfDay); len(times) > 0 {
		return overMidnight(times), false, firstMisfit(t.times, times)
	}
	var dmy, mdy []time.Time
	if order != "mdy" {
		dmy = parseDates(t.times, slices.Concat(unmistakable, dayFirst))
	}
	if order != "dmy" {
		mdy = parseDates(t.times, slices.Concat(unmistakable, monthFirst))
	}
	if times = dmy; len(mdy) > len(dmy) {
		times = mdy
	}
	if len(dmy) != len(mdy) || len(times) < len(t.times) {
		return times, true, firstMisfit(t.times, times)
	}
	for i := range times {
		if dmy[i].Sub(dmy[0]) != mdy[i].Sub(mdy[0]) {
			return nil, false, t.times[i].errorf("may have the day or the month first; say which with --date-order dmy or mdy")
		}
	}
	return times, dmy[0].Equal(mdy[0]), nil
}

func firstMisfit(cells []cell, times []time.Time) error {
	if len(times) == len(cells) {
		return nil
	}
	return cells[len(times)].errorf("is not a time; write seconds from the start, Unix time, or a date such as 2027-03-01 08:00:00")
}

// parseDates returns the times up to the first cell that fits no layout. Times without a zone are UTC.
func parseDates(cells []cell, layouts []string) []time.Time {
	// Layouts that have fitted are tried first, so a file costs the same however many there are.
	var fitted []string
	var times []time.Time
	for _, c := range cells {
		text := tidy.Replace(c.text)
		if len(text) > 10 && text[10] == 'T' {
			text = text[:10] + " " + text[11:]
		}
		var parsed time.Time
		fits := func(layout string) bool {
			var err error
			parsed, err = time.Parse(layout, text)
			return err == nil
		}
		if !slices.ContainsFunc(fitted, fits) {
			i := slices.IndexFunc(layouts, fits)
			if i < 0 {
				break
			}
			fitted = append(fitted, layouts[i])
		}
		times = append(times, parsed)
	}
	return times
}

// overMidnight puts each time of day on the day that brings it nearest to the one before.
func overMidnight(times []time.Time) []time.Time {
	for i := 1; i < len(times); i++ {
		times[i] = times[i].Add(times[i-1].Sub(times[i]).Round(24 * time.Hour))
	}
	return times
}

// parseOffsets reads times that are plain numbers.
func parseOffsets(t *table) ([]time.Time, bool, error) {
	values, err := parseNumbers(t.times, t.separator, "a time")
	if err != nil {
		return nil, false, err
	}
	epoch, unit, dated := scaleOf(values, t.timeName)
	times := make([]time.Time, len(values))
	for i, value := range values {
		if value*float64(unit) >= math.MaxInt64 {
			return nil, false, t.times[i].errorf("is too far in the future")
		}
		precision := time.Millisecond
		if epoch.Equal(spreadsheetEpoch) {
			precision = time.Second
		}
		times[i] = epoch.Add(time.Duration(value * float64(unit))).Round(precision)
	}
	return times, dated, nil
}

// scaleOf tells Unix time and spreadsheet dates by their size, and distances by the column's name.
func scaleOf(values []float64, name string) (epoch time.Time, unit time.Duration, dated bool) {
	first, unix := values[0], time.Unix(0, 0).UTC()
	for _, unit := range []time.Duration{time.Nanosecond, time.Microsecond, time.Millisecond, time.Second} {
		if first*unit.Seconds() >= 5e8 {
			return unix, unit, true
		}
	}
	if first > 30_000 && first < 80_000 && math.Abs(values[1]-first) < 0.09 {
		return spreadsheetEpoch, 24 * time.Hour, true
	}
	for _, u := range units {
		if u.name.MatchString(name) {
			return unix, u.unit, false
		}
	}
	return unix, time.Second, false
}
