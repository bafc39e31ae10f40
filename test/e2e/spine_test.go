package e2e

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	externalmetrics "k8s.io/metrics/pkg/apis/external_metrics/v1beta1"

	"github.com/weir-autoscaler/weir/test/internal/broker"
)

// bothScalers maps a Deployment's name to the kind that scales it.
var bothScalers = map[string]string{"hpa": stockHPA, "autoscaler": weirAutoscaler}

func TestLagEqualsKafkasOwnTool(t *testing.T) {
	e := newEnv(t)
	kafka, isApache := sharedKafka(t).(*broker.Apache)
	if !isApache {
		t.Skip("Kafka's own tool needs Java") // In CI, sharedKafka has failed already.
	}
	orders := e.topic("orders", 4)
	orders.produce(500, 37, 0, 1200)
	orders.commit(123, 37, 0, 1)
	orders.watch()
	e.waitSource("orders", true)

	table, err := kafka.ConsumerGroups(e.ctx, "--describe", "--group", orders.name)
	require.NoError(t, err)
	lags := toolLags(t, table, orders.name)
	require.Len(t, lags, 4, table)

	var served externalmetrics.ExternalMetricValueList
	require.NoError(t, json.Unmarshal([]byte(e.kubectl("get", "--raw", e.externalPath("orders_lag", ""))), &served))
	require.Len(t, served.Items, 1)
	assert.Equal(t, map[string]string{"topic": orders.name}, served.Items[0].MetricLabels)
	assert.Equal(t, lags[0]+lags[1]+lags[2]+lags[3], served.Items[0].Value.Value(), table)
	assert.EqualValues(t, 377+1199, served.Items[0].Value.Value())
}

// toolLags reads the LAG column of `kafka-consumer-groups.sh --describe`.
func toolLags(t *testing.T, table, group string) (lags []int64) {
	t.Helper()
	column := -1
	for line := range strings.Lines(table) {
		switch fields := strings.Fields(line); {
		case slices.Contains(fields, "LAG"):
			column = slices.Index(fields, "LAG")
		case column > 0 && len(fields) > column && fields[0] == group:
			lag, err := strconv.ParseInt(fields[column], 10, 64)
			require.NoError(t, err, table)
			lags = append(lags, lag)
		}
	}
	return lags
}

func TestConsumersGrowDrainABurstAndShrink(t *testing.T) {
	t.Parallel()
	for name, kind := range bothScalers {
		t.Run(name, func(t *testing.T) {
			e := newEnv(t)
			orders := e.topic("orders", 4)
			orders.watch()
			e.deploy(name, 1, orders.consumer("--rate=50")...)
			e.autoscale(kind, name, 4, externalAverage("orders_lag", 100))
			e.waitPods(name, 1)
			e.waitExternal("orders_lag", 0)
			require.Equal(t, 1, e.replicas(t, name))

			// One consumer alone would need 40 seconds.
			orders.produce(broker.Spread(2000, 4)...)
			e.waitPods(name, 4)

			e.eventually(func(c *assert.CollectT) {
				lag, err := orders.kafka.Client().Lag(e.ctx, orders.name, orders.name)
				require.NoError(c, err)
				assert.Zero(c, lag, "lag as the broker has it")
			})
			e.waitExternal("orders_lag", 0)
			e.waitPods(name, 1)
		})
	}
}

func TestAKilledBrokerShrinksNothingAndAllRecovers(t *testing.T) {
	e := newEnv(t)
	kafka, err := broker.Start(e.ctx, runDir)
	require.NoError(t, err)
	t.Cleanup(kafka.Stop)

	// Nothing consumes, so the lag stands still and asks for 4 replicas.
	orders := e.topicOn(kafka, "orders", 4)
	orders.produce(100, 100, 100, 100)
	orders.watch("maxAge: 2s")
	for name, kind := range bothScalers {
		e.deploy(name, 1)
		e.autoscale(kind, name, 8, externalAverage("orders_lag", 100))
	}
	for name := range bothScalers {
		e.waitPods(name, 4)
	}

	kafka.Kill()
	cause := []string{kafka.Addresses()[0], "connection refused"}
	e.waitRefusal(e.externalPath("orders_lag", ""), http.StatusServiceUnavailable, cause...)
	e.waitSource("orders", false, cause...)
	e.waitCondition("autoscaler", "ScalingActive", false, cause...)
	// Were unknown taken for zero, both would shrink after their three-second window.
	e.throughout(8*time.Second, func() {
		for name := range bothScalers {
			require.Equal(t, 4, e.replicas(t, name), name)
		}
	})

	require.NoError(t, kafka.Restart(e.ctx))
	e.waitSource("orders", true)
	e.waitExternal("orders_lag", 400)
	orders.commit(100, 100, 0, 0)
	for name := range bothScalers {
		e.waitReplicas(name, 2)
	}
	e.waitCondition("autoscaler", "ScalingActive", true)
}

func TestSelectorsPickAmongAMetricsItems(t *testing.T) {
	e := newEnv(t)
	busy, idle := e.topic("a", 1), e.topic("b", 1)
	busy.produce(800)
	e.applyf(`
apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata: {name: queues}
spec:
  kafka: {brokers: [%s], group: %s, topics: [%s, %s], offsetReset: earliest}
`, busy.brokers(), e.ns, busy.name, idle.name)
	e.waitExternal("queues_lag", 800)

	expand := strings.NewReplacer("A", busy.name, "B", idle.name).Replace
	for selector, want := range map[string]float64{
		"topic=B":          0,
		"topic=A":          800,
		"topic==B":         0,
		"topic!=A":         0,
		"topic in (B)":     0,
		"topic in (A,B)":   800,
		"topic notin (A)":  0,
		"topic notin (B)":  800,
		"topic":            800,
		"!region":          800,
		"topic,topic!=A":   0,
		"region!=anywhere": 800,
	} {
		assert.Equal(t, want, e.external(t, "queues_lag", expand(selector)), selector)
	}
	// A selector that matches nothing must not read as a total of zero.
	for _, selector := range []string{"topic=other", "!topic", "region", "topic=A,topic=B"} {
		e.waitRefusal(e.externalPath("queues_lag", expand(selector)), http.StatusNotFound)
	}
	e.waitRefusal(e.externalPath("no_such_metric", ""), http.StatusNotFound, "no_such_metric")
}
