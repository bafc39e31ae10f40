package promadapter

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var mappings = []struct {
	selector, matches, as, metric string
	series                        []string
}{
	{`hits{a="b"}`, "", "", "hits", []string{"hits"}},
	{`hits{a="b"}`, "", "", "misses", nil},
	{`{__name__="hits_total"}`, "^(.*)_total", "${1}_per_second", "hits_per_second", []string{"hits_total"}},
	{`{__name__=~"a|b_(c|d)"}`, "", "x_$0", "x_b_d", []string{"b_d"}},
	{`{__name__=~'^http_.*'}`, "^(.*)_total$", "", "http_hits", []string{"http_hits_total"}},
	{`{__name__=~'^http_.*'}`, "^(.*)_total$", "", "grpc_hits", nil},
	{`{__name__=~"\\w+",__name__!="hits"}`, "", "", "hits", nil},
	{`{a="b"}`, "^(?P<app>[a-z]+)_(.*)_(?:sum|count)$", "${2}_of_$app", "time_of_web", []string{"web_time_sum", "web_time_count"}},
	{`{a="b"}`, "^queue_size$", "depth", "depth", []string{"queue_size"}},
	{`{a="b"}`, "^queue_.*", "depth", "depth", nil},
	{`QueueDepth`, "", "", "queuedepth", []string{"QueueDepth"}},
}

func TestSeriesAreFoundFromAMetricsName(t *testing.T) {
	for _, m := range mappings {
		var n naming
		require.NoError(t, n.addSelector(m.selector))
		require.NoError(t, n.setMapping(m.matches, m.as))
		assert.Equal(t, m.series, n.seriesOf(m.metric), "%+v", m)
	}
}

func FuzzNaming(f *testing.F) {
	for _, m := range mappings {
		f.Add(m.selector, m.matches, m.as, m.metric)
	}
	f.Fuzz(func(t *testing.T, selector, matches, as, metric string) {
		var n naming
		if metric == "" || n.addSelector(selector) != nil || n.setMapping(matches, as) != nil {
			return
		}
		for _, series := range n.seriesOf(metric) {
			require.Regexp(t, seriesName, series)
			require.True(t, strings.EqualFold(metric, n.metricOf(series)))
		}
	})
}
