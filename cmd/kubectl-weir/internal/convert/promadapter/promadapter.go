package promadapter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/weir-autoscaler/weir/cmd/kubectl-weir/internal/convert/ledger"
	sources "github.com/weir-autoscaler/weir/sources/api/v1alpha1"
)

// metricsPerSource is the limit of a MetricSource.
const metricsPerSource = 32

// Options are what the rules themselves do not say.
type Options struct {
	// URL is the address of Prometheus.
	URL string
	// Namespace takes the metrics that no HPA places.
	Namespace string
}

// Converter gathers the metrics to serve, and then packs them into sources.
type Converter struct {
	options Options
	configs []*config
	metrics []*metric
	// byName holds each namespace's metrics, under the name that the HPAs asked for.
	byName map[[2]string][]*metric
}

// metric is one name in one namespace.
type metric struct {
	request
	name     string
	rule     *rule
	podLabel string
	// queries are alternatives, of which those with a result count.
	queries []string
}

// New reads the rules of each input.
func New(inputs []*ledger.Input, options Options) *Converter {
	c := &Converter{options: options, byName: map[[2]string][]*metric{}}
	for _, in := range inputs {
		c.configs = append(c.configs, readConfig(in))
	}
	return c
}

// Serve adds the query behind each of an HPA's metrics, and says which have no rule.
func (c *Converter) Serve(hpa *ledger.Input, metrics []autoscalingv2.MetricSpec) {
	for _, spec := range metrics {
		req, custom := requestOf(cmp.Or(hpa.Namespace, c.options.Namespace), spec)
		if !custom {
			continue
		}
		switch m := c.add(req, c.rulesFor(req)); {
		case m == nil:
			hpa.Root.Note(ledger.ToDo, "nothing in the input defines the %s metric %s: keep the adapter that serves it, or write a MetricSource", spec.Type, req.metric.Name)
		case !strings.EqualFold(m.name, req.metric.Name):
			hpa.Root.Note(ledger.Differs, "the metric %s is now %s, since another use in this namespace needs another query under that name", req.metric.Name, m.name)
			req.metric.Name = m.name
		}
	}
}

// rulesFor prefers the rules that spell a series out to those that could match anything.
func (c *Converter) rulesFor(req request) []*rule {
	var listed, patterns []*rule
	for _, config := range c.configs {
		for _, r := range config.rules {
			switch {
			case r.external != req.kind.Empty(), len(r.seriesOf(req.metric.Name)) == 0, !r.external && r.label(req.kind) == "":
			case r.listed != nil:
				listed = append(listed, r)
			default:
				patterns = append(patterns, r)
			}
		}
	}
	if len(listed) > 0 {
		return listed
	}
	return patterns
}

// add returns the metric that answers a request, or nil if the rules give no query.
func (c *Converter) add(req request, rules []*rule) *metric {
	var m *metric
	for _, r := range rules {
		for _, series := range r.seriesOf(req.metric.Name) {
			r.used = true
			query, err := r.build(series, req)
			if err != nil {
				r.field.Note(ledger.NotCarried, "for %s: %v", req.metric.Name, err)
				continue
			}
			if m == nil {
				m = c.metricFor(req, r)
			}
			if req.semantics == sources.PerPod && r.label(podKind) != m.podLabel {
				query = fmt.Sprintf(`label_replace(%s, %q, "$1", %q, "(.+)")`, query, m.podLabel, r.label(podKind))
			}
			if !slices.Contains(m.queries, query) {
				m.queries = append(m.queries, query)
			}
		}
	}
	return m
}

func (c *Converter) metricFor(req request, r *rule) *metric {
	key := [2]string{req.namespace, strings.ToLower(req.metric.Name)}
	if i := slices.IndexFunc(c.byName[key], func(m *metric) bool { return m.sharesWith(req) }); i >= 0 {
		return c.byName[key][i]
	}
	m := &metric{request: req, name: req.metric.Name, rule: r}
	if taken := len(c.byName[key]); taken > 0 {
		m.name = fmt.Sprintf("%s_%d", m.name, taken+1)
	}
	if req.semantics == sources.PerPod {
		m.podLabel = r.label(podKind)
	}
	c.byName[key] = append(c.byName[key], m)
	c.metrics = append(c.metrics, m)
	return m
}

// Finish converts the rules that no HPA used, and adds the sources to the rules' inputs.
func (c *Converter) Finish(names ledger.Names) {
	for _, config := range c.configs {
		for _, r := range config.rules {
			if !r.used {
				c.addUnused(r)
			}
		}
	}
	type place struct {
		config    *config
		namespace string
		object    sources.ObjectReference
	}
	open := map[place]*sources.PrometheusSource{}
	for _, m := range c.metrics {
		at := place{m.rule.config, m.namespace, ptr.Deref(m.object, sources.ObjectReference{})}
		if open[at] == nil || len(open[at].Metrics) == metricsPerSource {
			name := ledger.Slug("prometheus " + at.object.Kind + " " + at.object.Name)
			source := ledger.NewSource(m.namespace, names.Claim("MetricSource", m.namespace, name), nil)
			open[at] = &sources.PrometheusSource{URL: at.config.address(c.options)}
			source.Spec = sources.MetricSourceSpec{DescribedObject: m.object, Prometheus: open[at]}
			at.config.in.Objects = append(at.config.in.Objects, source)
		}
		open[at].Metrics = append(open[at].Metrics, sources.PrometheusMetric{Name: m.name, Query: m.query(), Semantics: m.semantics, PodLabel: m.podLabel})
	}
}

func (m *metric) query() string {
	if len(m.queries) == 1 {
		return m.queries[0]
	}
	return "(" + strings.Join(m.queries, ") or (") + ")"
}

func (c *Converter) addUnused(r *rule) {
	req := request{namespace: c.options.Namespace, selector: labels.Everything(), semantics: sources.Total}
	advice := "as a Total, whose selectors see only the labels that the query keeps"
	if !r.external {
		req.kind, req.semantics, advice = podKind, sources.PerPod, "for Pods"
	}
	served := 0
	for _, series := range r.listed {
		req.metric = &autoscalingv2.MetricIdentifier{Name: r.metricOf(series)}
		if req.metric.Name == "" || !r.external && r.label(podKind) == "" {
			continue
		}
		if m := c.add(req, []*rule{r}); m != nil {
			served++
			r.field.Note(ledger.Differs, "%s is served in the namespace %s only, %s; for other uses, convert the rules together with their HPAs",
				m.name, req.namespace, advice)
		}
	}
	switch {
	case r.listed == nil:
		r.field.Drop("it matches series by pattern, and Weir serves the metrics it is given by name; convert it together with the HPAs that use it")
	case served == 0:
		r.field.Drop("it gives no metric for Pods; for other objects, convert it together with the HPAs that use it")
	}
}
