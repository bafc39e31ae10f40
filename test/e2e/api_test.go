package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime"
	custommetrics "k8s.io/metrics/pkg/apis/custom_metrics"
	customscheme "k8s.io/metrics/pkg/client/custom_metrics/scheme"

	"github.com/weir-autoscaler/weir/test/internal/faulty"
)

// lagOf serves a lag of 7 as orders_lag, and as an Object metric of what it describes.
func (e *env) lagOf(apiVersion, kind, name string) *topic {
	orders := e.topicOn(e.embeddedKafka(1), "orders", 2)
	orders.produce(3, 4)
	orders.watch(fmt.Sprintf("describedObject: {apiVersion: %s, kind: %s, name: %s}", apiVersion, kind, name))
	e.waitExternal("orders_lag", 7)
	return orders
}

// waitObject reads one item through both versions of the custom API, in both encodings.
func (e *env) waitObject(rest, kind, name string) {
	e.t.Helper()
	for _, version := range []string{"v1beta1", "v1beta2"} {
		for _, encoding := range []string{runtime.ContentTypeJSON, runtime.ContentTypeProtobuf} {
			e.eventually(func(c *assert.CollectT) {
				path := "/apis/custom.metrics.k8s.io/" + version + "/namespaces/" + rest
				body, err := e.cluster.Clientset.CoreV1().RESTClient().Get().RequestURI(path).SetHeader("Accept", encoding).DoRaw(e.ctx)
				require.NoError(c, err, "%s: %s", path, body)
				assert.Equal(c, encoding == runtime.ContentTypeJSON, json.Valid(body))

				var list custommetrics.MetricValueList
				_, sent, err := customscheme.Codecs.UniversalDecoder().Decode(body, nil, &list)
				require.NoError(c, err)
				assert.Equal(c, version, sent.Version)
				require.Len(c, list.Items, 1)
				item := list.Items[0]
				assert.Equal(c, []string{kind, name, "orders_lag", "7"},
					[]string{item.DescribedObject.Kind, item.DescribedObject.Name, item.Metric.Name, item.Value.String()})
			})
		}
	}
}

func TestObjectMetricOfADeployment(t *testing.T) {
	e := newEnv(t)
	e.deploy("billing", 0)
	e.kubectl("label", "deployment", "billing", "team=payments")
	orders := e.lagOf("apps/v1", "Deployment", "billing")

	for _, rest := range []string{
		"billing/orders_lag", "*/orders_lag", "*/orders_lag?labelSelector=team%3Dpayments",
		"billing/orders_lag?metricLabelSelector=topic%3D" + orders.name,
	} {
		e.waitObject(e.ns+"/deployments.apps/"+rest, "Deployment", "billing")
	}
	for _, rest := range []string{
		"deployments.apps/other/orders_lag", "statefulsets.apps/billing/orders_lag", "deployments.apps/billing/other",
		"deployments.apps/*/orders_lag?labelSelector=team%3Dsearch", "deployments.apps/billing/orders_lag?metricLabelSelector=topic%3Dother",
	} {
		e.waitRefusal(e.customPath(rest), http.StatusNotFound)
	}
	e.waitRefusal(e.customPath("deployments.apps/billing/orders_lag?metricLabelSelector=a+b+c"), http.StatusBadRequest, "metricLabelSelector")
}

func TestObjectMetricOfANamespace(t *testing.T) {
	e := newEnv(t)
	orders := e.lagOf("v1", "Namespace", e.ns)
	e.waitObject(e.ns+"/metrics/orders_lag", "Namespace", e.ns)
	e.waitObject("*/metrics/orders_lag?labelSelector=kubernetes.io/metadata.name%3D"+e.ns, "Namespace", e.ns)

	orders.watch("describedObject: {apiVersion: v1, kind: Namespace, name: default}")
	e.waitSource("orders", false, "describedObject.name")
	e.waitRefusal("/apis/custom.metrics.k8s.io/v1beta2/namespaces/default/metrics/orders_lag", http.StatusNotFound)
}

func TestObjectMetricOfAKindInstalledLater(t *testing.T) {
	e := newEnv(t)
	e.lagOf("late.example.com/v1", "Mailbox", "inbox")
	e.waitRefusal(e.customPath("mailboxes.late.example.com/inbox/orders_lag"), http.StatusNotFound)

	e.apply(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: mailboxes.late.example.com}
spec:
  group: late.example.com
  scope: Namespaced
  names: {kind: Mailbox, plural: mailboxes}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
`)
	e.waitObject(e.ns+"/mailboxes.late.example.com/inbox/orders_lag", "Mailbox", "inbox")

	// Matching labels takes a right that the chart grants only on request.
	bySelector := "mailboxes.late.example.com/*/orders_lag?labelSelector=shared"
	e.waitRefusal(e.customPath(bySelector), http.StatusServiceUnavailable, "list mailboxes")
	e.kubectl("create", "role", "mailboxes", "--verb=list", "--resource=mailboxes.late.example.com")
	e.kubectl("create", "rolebinding", "mailboxes", "--role=mailboxes", "--serviceaccount=weir-system:weir")
	e.apply("{apiVersion: late.example.com/v1, kind: Mailbox, metadata: {name: inbox, labels: {shared: 'yes'}}}")
	e.waitObject(e.ns+"/"+bySelector, "Mailbox", "inbox")
}

func TestStockHPAScalesOnEveryTargetType(t *testing.T) {
	e := newEnv(t)
	e.lagOf("v1", "Service", "queue")
	object := func(target string) string {
		return `{type: Object, object: {describedObject: {apiVersion: v1, kind: Service, name: queue}, metric: {name: orders_lag}, target: ` + target + `}}`
	}
	// An AverageValue target divides the lag of 7 and settles. A Value target multiplies the count up to the most.
	cases := map[string]struct {
		metric string
		want   int
	}{
		"object-average":   {object(`{type: AverageValue, averageValue: "3"}`), 3},
		"object-value":     {object(`{type: Value, value: "3"}`), 5},
		"external-average": {externalAverage("orders_lag", 2), 4},
		"external-value":   {externalValue("orders_lag", 2), 5},
	}
	for name, c := range cases {
		e.deploy(name, 1)
		e.autoscale(stockHPA, name, 5, c.metric)
	}
	for name, c := range cases {
		e.waitReplicas(name, c.want)
	}
}

func TestOlderSourceKeepsAContestedName(t *testing.T) {
	e := newEnv(t)
	orders := e.topicOn(e.embeddedKafka(1), "orders", 1)
	orders.produce(7)
	orders.watch()
	e.waitSource("orders", true)

	// Letter case does not tell names apart. Within one second, "orders" counts as older by its name.
	e.apply(quickSource("rival", prometheusLine(e.faultyBackend(faulty.Prometheus, 99).URL, "Orders_Lag", "")))
	e.waitSource("rival", false, "MetricSource orders")
	e.waitExternal("orders_lag", 7)
	e.waitSource("orders", true)

	e.kubectl("delete", "metricsource", "orders")
	e.waitSource("rival", true)
	e.waitExternal("orders_lag", 99)
}
