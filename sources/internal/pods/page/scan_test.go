package page

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// scan returns each wanted sample as text, with its labels in order of name.
func scan(page io.Reader, openMetrics bool, names ...string) ([]string, error) {
	var found []string
	err := NewNames(names...).Scan(page, openMetrics, func(s *Sample) error {
		metric := model.Metric{model.MetricNameLabel: model.LabelValue(s.Name)}
		for _, label := range s.Labels {
			metric[model.LabelName(label.Name)] = model.LabelValue(label.Value)
		}
		found = append(found, fmt.Sprint(metric, " ", s.Value))
		return nil
	})
	return found, err
}

func TestScanReadsPagesAsTheyAreWritten(t *testing.T) {
	long := strings.Repeat("x", 3*MaxLine)
	for name, tc := range map[string]struct {
		page string
		want []string
	}{
		"plain":                   {"# HELP work Jobs.\n# TYPE work gauge\nwork 3\n", []string{"work 3"}},
		"only the whole name":     {"work_total 1\nwor 2\nwork 3\nrework 4\n", []string{"work 3"}},
		"BOM, CRLF, no last LF":   {"\ufeffwork{a=\"1\"} 1\r\n\r\nwork 2", []string{`work{a="1"} 1`, "work 2"}},
		"blanks, trailing comma":  {"  work { a = \"1\" , }\t1e3  \n", []string{`work{a="1"} 1000`}},
		"escapes":                 {`work{a="q\"\\\n} #,\d"} 1`, []string{`work{a="q\"\\\n} #,\\d"} 1`}},
		"timestamp and exemplar":  {"work 1 1700000000.5 # {id=\"a b\"} 9\nwork{a=\"1\"} 2 # {} 9\n", []string{"work 1", `work{a="1"} 2`}},
		"NaN and infinities":      {"work NaN\nwork +Inf\nwork -Inf\n", []string{"work NaN", "work +Inf", "work -Inf"}},
		"names in quotes":         {"x 1\n{\"work\",\"a.b\"=\"1\"} 1\n{\"other\",a=\"work\"} 2\n", []string{`work{a.b="1"} 1`}},
		"others' faults":          {"x 1\nbroken{ 1\n# TYPE x gauge\n# TYPE x gauge\nwork 3\n", []string{"work 3"}},
		"others' long lines":      {"# " + long + "\nx 1\ny{a=\"" + long + "work 9\"} 1\nwork 3\n", []string{"work 3"}},
		"a page without a series": {"x 1\n", nil},
		"an empty page":           {"", nil},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := scan(iotest.HalfReader(strings.NewReader(tc.page)), false, "work")
			require.NoError(t, err)
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestScanRefusesWhatItCannotTrust(t *testing.T) {
	for page, want := range map[string]string{
		"<html>private</html>\n":                    "not in the Prometheus text format",
		`{"private":"ok"}`:                          "not in the Prometheus text format",
		"OK":                                        "not in the Prometheus text format",
		"error 500 private\n":                       "not in the Prometheus text format",
		"x 1\nwork private\n":                       "malformed",
		"x 1\nwork\n":                               "malformed",
		"x 1\nwork{a=private} 1\n":                  "malformed",
		"x 1\nwork{a=\"private} 1\n":                "malformed",
		"x 1\nwork{a=\"\xff\"} 1\n":                 "malformed",
		"x 1\nwork{a=\"1\" b=\"2\"} 1\n":            "malformed",
		"x 1\nwork{" + strings.Repeat("x", MaxLine): "longer than the limit of 64 KiB",
	} {
		_, err := scan(strings.NewReader(page), false, "work")
		require.ErrorContains(t, err, want, "%.40q", page)
		assert.NotContains(t, err.Error(), "private")
	}
}

func TestScanDoesNotTakeACutPageForAWholeOne(t *testing.T) {
	_, err := scan(strings.NewReader("work 1\n"), true, "work")
	require.ErrorContains(t, err, "# EOF")
	_, err = scan(strings.NewReader("work 1\n# EOF\n"), true, "work")
	require.NoError(t, err)

	found, err := scan(io.MultiReader(strings.NewReader("work 12"), iotest.ErrReader(io.ErrUnexpectedEOF)), false, "work")
	require.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.Empty(t, found, "12 may be the start of 1200")
}

func TestIDIgnoresOrderAndEmptyLabels(t *testing.T) {
	id := func(line string) uint64 {
		var s Sample
		require.True(t, s.parse([]byte(line)))
		return s.ID()
	}
	assert.Equal(t, id(`w{a="1",b="2"} 1`), id(`w{b="2",c="",a="1"} 2`))
	assert.NotEqual(t, id(`w{a="1",b="2"} 1`), id(`w{a="2",b="1"} 1`))
	assert.NotEqual(t, id(`w{a="1"} 1`), id(`w 1`))
}

func randomRegistry(random *rand.Rand) *prometheus.Registry {
	pieces := []string{"a", `"`, `\`, "\n", "}", "{", ",", "=", " ", "#", "é", "日", `\n`}
	text := func() (s string) {
		for range 1 + random.IntN(6) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	labels := []string{"code", "http.route"}
	gauge := prometheus.NewGaugeVec(prometheus.GaugeOpts{Name: "work", Help: text()}, labels)
	counter := prometheus.NewCounterVec(prometheus.CounterOpts{Name: "work.done_total", Help: text()}, labels)
	histogram := prometheus.NewHistogramVec(prometheus.HistogramOpts{Name: "work_seconds", Help: text()}, labels)
	for range random.IntN(10) {
		values := []float64{0, random.NormFloat64() * 1e9, random.Float64() / 1e9, math.NaN(), math.Inf(-1)}
		gauge.WithLabelValues(text(), text()).Set(values[random.IntN(len(values))])
		counter.WithLabelValues(text(), text()).(prometheus.ExemplarAdder).AddWithExemplar(random.Float64(), prometheus.Labels{"id": text()})
		histogram.WithLabelValues(text(), text()).Observe(random.Float64())
	}
	registry := prometheus.NewRegistry()
	registry.MustRegister(gauge, counter, histogram)
	return registry
}

func TestScanAgreesWithExpfmtOnWhatItEncodes(t *testing.T) {
	random, compared := rand.New(rand.NewPCG(1, 2)), 0
	names := []string{"work", "work.done_total", "work_seconds_count", "work_seconds_sum"}
	for range 100 {
		families, err := randomRegistry(random).Gather()
		require.NoError(t, err)
		samples, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, families...)
		require.NoError(t, err)
		var want []string
		for _, s := range samples {
			if slices.Contains(names, string(s.Metric[model.MetricNameLabel])) {
				want = append(want, fmt.Sprint(s.Metric, " ", float64(s.Value)))
			}
		}
		for _, kind := range []expfmt.FormatType{expfmt.TypeTextPlain, expfmt.TypeOpenMetrics} {
			var page bytes.Buffer
			encoder := expfmt.NewEncoder(&page, expfmt.NewFormat(kind).WithEscapingScheme(model.NoEscaping))
			for _, family := range families {
				require.NoError(t, encoder.Encode(family))
			}
			require.NoError(t, encoder.(expfmt.Closer).Close())
			got, err := scan(&page, kind == expfmt.TypeOpenMetrics, names...)
			require.NoError(t, err)
			require.ElementsMatch(t, want, got)
			compared += len(got)
		}
	}
	assert.Greater(t, compared, 2000)
}

// FuzzScan checks that skipping lines finds what parsing every line does.
func FuzzScan(f *testing.F) {
	f.Add("# TYPE work gauge\nwork{a=\"b\\n\",} 1 2\n{\"work\"} NaN # {a=\"b\"} 1\nw 1\n# EOF\n")
	f.Add("\ufeffw 1\r\n work {\"a\"=\"\"} 1e3\r\n")
	f.Fuzz(func(t *testing.T, page string) {
		got, err := scan(strings.NewReader(page), false, "work")
		if err != nil {
			require.ErrorAs(t, err, new(*SyntaxError))
			return
		}
		var want int
		for line := range bytes.Lines(bytes.TrimPrefix([]byte(page), []byte("\ufeff"))) {
			var s Sample
			if s.parse(bytes.TrimSpace(line)) && string(s.Name) == "work" {
				want++
			}
		}
		require.Len(t, got, want)
	})
}
