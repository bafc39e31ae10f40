package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	"sigs.k8s.io/yaml"

	"github.com/weir-autoscaler/weir/scaler/simulate"
	"github.com/weir-autoscaler/weir/test/internal/node"
)

const (
	namespace = "closed-loop"
	topic     = "orders"
	// Many partitions keep the consumers' shares nearly even, as the model has them.
	partitions     = 120
	throughput     = 60
	firstReplicas  = 3
	startup        = 15 * time.Second
	commitInterval = 5 * time.Second
	// rebalance is for the model: the consumers rebalance cooperatively, in two heartbeats.
	rebalance = time.Second
)

// policy is one way to scale. Each has a consumer group, a source and a Deployment of its name.
type policy struct {
	name, metric string
	target       int
	stock        bool
}

var policies = []policy{
	{name: "demand", metric: "demand", target: 54},
	{name: "large", metric: "lag", target: 1200, stock: true},
	{name: "small", metric: "lag", target: 150, stock: true},
}

// traffic is a rise from 150 to 500 messages a second and a partial fall, by the second.
func traffic(length time.Duration) []simulate.Interval {
	seconds := make([]simulate.Interval, length/time.Second)
	for i := range seconds {
		ramp := func(from, to float64) float64 {
			return min(max((float64(i)/float64(len(seconds))-from)/(to-from), 0), 1)
		}
		rate := 150 + 350*ramp(0.1, 0.35) - 200*ramp(0.75, 0.9)
		seconds[i] = simulate.Interval{Length: time.Second, Messages: math.Round(rate)}
	}
	return seconds
}

func (p policy) String() string {
	if p.stock {
		return fmt.Sprintf("Stock HPA on %s, target %d", p.metric, p.target)
	}
	return fmt.Sprintf("Weir on %s, target %d", p.metric, p.target)
}

func (p policy) source(broker string) string {
	return fmt.Sprintf(`
apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata: {name: %[1]s}
spec:
  kafka: {brokers: [%[2]q], group: %[1]s, topics: [%[3]s]}
`, p.name, broker, topic)
}

func (p policy) autoscaler() string {
	kind := "apiVersion: weir.io/v1alpha1\nkind: Autoscaler"
	if p.stock {
		kind = "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler"
	}
	return kind + fmt.Sprintf(`
metadata: {name: %[1]s}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %[1]s}
  maxReplicas: 24
  metrics:
  - type: External
    external: {metric: {name: %[1]s_%[2]s}, target: {type: AverageValue, averageValue: "%[3]d"}}
`, p.name, p.metric, p.target)
}

func (p policy) deployment(brokers []string, waitsFile string) (string, error) {
	var deployment appsv1.Deployment
	if err := yaml.Unmarshal([]byte(node.Deployment(p.name, firstReplicas, "kafka",
		"--brokers", strings.Join(brokers, ","), "--group", p.name, "--topics", topic,
		"--rate", strconv.Itoa(throughput), "--commit-interval", commitInterval.String(), "--waits", waitsFile,
	)), &deployment); err != nil {
		return "", err
	}
	deployment.Spec.Template.Annotations = map[string]string{node.StartupAnnotation: startup.String()}
	manifest, err := yaml.Marshal(deployment)
	return string(manifest), err
}

// predict runs the simulator on the manifests that the cluster gets.
func (p policy) predict(arrivals []simulate.Interval, commitLead time.Duration) (*simulate.Result, error) {
	s := simulate.Scenario{
		Arrivals: arrivals, Throughput: throughput, Replicas: new(int32(firstReplicas)), Partitions: partitions,
		Startup: startup, Rebalance: rebalance, CommitInterval: commitInterval, CommitLead: commitLead, StockHPA: p.stock,
	}
	if err := errors.Join(yaml.Unmarshal([]byte(p.source("")), &s.Source), yaml.Unmarshal([]byte(p.autoscaler()), &s.Autoscaler)); err != nil {
		return nil, err
	}
	return simulate.Run(s)
}
