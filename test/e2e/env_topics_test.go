package e2e

import (
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/weir-autoscaler/weir/test/internal/broker"
)

// topic is a Kafka topic of one test, with a consumer group of the same name.
type topic struct {
	e     *env
	kafka broker.Kafka
	// source is the name that the test gave. name adds the namespace, and is what Kafka knows.
	source, name string
}

// topic creates a topic on the shared Kafka.
func (e *env) topic(name string, partitions int) *topic {
	e.t.Helper()
	return e.topicOn(sharedKafka(e.t), name, partitions)
}

func (e *env) topicOn(kafka broker.Kafka, name string, partitions int) *topic {
	e.t.Helper()
	tp := &topic{e: e, kafka: kafka, source: name, name: e.ns + "-" + name}
	require.NoError(e.t, kafka.Client().CreateTopic(e.ctx, tp.name, partitions))
	return tp
}

// embeddedKafka starts brokers for this test alone. They cost nothing, and can be broken at will.
func (e *env) embeddedKafka(brokers int) *broker.Embedded {
	e.t.Helper()
	kafka, err := broker.StartEmbedded(brokers)
	require.NoError(e.t, err)
	e.t.Cleanup(kafka.Stop)
	return kafka
}

// apacheKafka starts Apache Kafka for this test alone. Without Java the test is skipped, or in CI fails.
func (e *env) apacheKafka(options broker.Options) *broker.Apache {
	e.t.Helper()
	kafka, err := broker.StartApache(e.ctx, runDir, options)
	if broker.Optional(err) {
		e.t.Skip(err)
	}
	require.NoError(e.t, err)
	e.t.Cleanup(kafka.Stop)
	return kafka
}

// produce sends counts[i] messages to partition i.
func (tp *topic) produce(counts ...int) {
	tp.e.t.Helper()
	require.NoError(tp.e.t, tp.kafka.Client().Produce(tp.e.ctx, tp.name, counts...))
}

// commit sets the group's position on partition i to offsets[i].
func (tp *topic) commit(offsets ...int64) {
	tp.e.t.Helper()
	require.NoError(tp.e.t, tp.kafka.Client().Commit(tp.e.ctx, tp.name, tp.name, offsets...))
}

// watch applies a MetricSource for the topic, polled every 200 ms, whose consumers start at the
// earliest offset. Each of extra is one more line of its spec, such as "maxAge: 2s".
func (tp *topic) watch(extra ...string) {
	tp.e.t.Helper()
	tp.e.applyf(`
apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata: {name: %s}
spec:
  interval: 200ms
  kafka: {brokers: [%s], group: %[3]s, topics: [%[3]s], offsetReset: earliest}
  %[4]s
`, tp.source, tp.brokers(), tp.name, strings.Join(extra, "\n  "))
}

// consumer is the worker's arguments for e.deploy. flags are the worker's, such as "--rate=50".
func (tp *topic) consumer(flags ...string) []string {
	return append([]string{"kafka", "--brokers=" + tp.brokers(), "--group=" + tp.name, "--topics=" + tp.name, "--commit-interval=200ms"}, flags...)
}

func (tp *topic) brokers() string { return strings.Join(tp.kafka.Addresses(), ",") }
