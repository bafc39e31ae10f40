package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"
)

// scenario has the command's defaults, and replicas that handle 60 messages a second.
func scenario(t *testing.T, spec string, arrivals ...Interval) Scenario {
	s := Scenario{Arrivals: arrivals, Throughput: 60, Startup: 15 * time.Second, Rebalance: 3 * time.Second, CommitInterval: 5 * time.Second}
	require.NoError(t, yaml.UnmarshalStrict([]byte("{metadata: {name: orders}, spec: {kafka: {}}}"), &s.Source))
	require.NoError(t, yaml.UnmarshalStrict([]byte("spec: {"+spec+"}"), &s.Autoscaler))
	return s
}

func on(metric string, target int) string {
	return fmt.Sprintf("metrics: [{type: External, external: {metric: {name: orders_%s}, target: {type: AverageValue, averageValue: %d}}}]", metric, target)
}

func lasting(seconds int, rate float64) Interval {
	return Interval{time.Duration(seconds) * time.Second, rate * float64(seconds)}
}

func run(t *testing.T, s Scenario) *Result {
	t.Helper()
	r, err := Run(s)
	require.NoError(t, err)
	return r
}

func TestAFixedFleetMatchesTheClosedForm(t *testing.T) {
	// Two replicas take 120 of 180 a second, so a message that comes at t waits t/2.
	r := run(t, scenario(t, "minReplicas: 2, maxReplicas: 2, "+on("lag", 900), lasting(100, 180)))
	assert.InDelta(t, 25, r.P50WaitSeconds, 0.15)
	assert.InDelta(t, 49.5, r.P99WaitSeconds, 0.15)
	assert.InDelta(t, 50, r.MaxWaitSeconds, 0.15)
	assert.Equal(t, []float64{18000, 200, 300, 6000, 6000}, []float64{r.Messages, r.ReplicaSeconds, r.IdealReplicaSeconds, r.PeakBacklog, r.FinalBacklog})
	assert.Zero(t, r.ScaleEvents)
}

func TestWakingCostsThePollTheStartAndTheRebalance(t *testing.T) {
	s := scenario(t, "minReplicas: 0, maxReplicas: 1, "+on("lag", 900), lasting(20, 0), lasting(1, 30), lasting(600, 0))
	s.Replicas = new(int32(0))
	r := run(t, s)
	assert.InDelta(t, 1+15+3, r.MaxWaitSeconds, 0.15)
	assert.Equal(t, 2, r.ScaleEvents)
	assert.Zero(t, r.Timeline[len(r.Timeline)-1].Replicas)

	s.StockHPA = true
	assert.InDelta(t, 10+15+3, run(t, s).MaxWaitSeconds, 0.15, "the HPA waits for its sync")
}

func TestPartitionsLimitWorkAndWeirsCount(t *testing.T) {
	s := scenario(t, "maxReplicas: 50, "+on("lag", 900), lasting(60, 60), lasting(300, 600))
	s.Partitions = 4
	weir := run(t, s)
	s.StockHPA = true
	stock := run(t, s)
	assert.EqualValues(t, 4, weir.PeakReplicas)
	assert.EqualValues(t, 50, stock.PeakReplicas)
	assert.Greater(t, stock.FinalBacklog, 300*(600-240.0))
}

// wave is two hours of a daily curve with noise, by the ten seconds.
func wave(seed uint64) []Interval {
	random := rand.New(rand.NewPCG(seed, 0))
	var arrivals []Interval
	for second := 0; second < 7200; second += 10 {
		arrivals = append(arrivals, lasting(10, (1000-600*math.Cos(float64(second)/1400))*(1+0.04*random.NormFloat64())))
	}
	return arrivals
}

func TestDemandBeatsEveryLagTargetOnASmoothLoad(t *testing.T) {
	demand := run(t, scenario(t, "maxReplicas: 100, "+on("demand", 54), wave(1)...))
	for _, target := range []int{150, 600, 1200, 2400} {
		s := scenario(t, "maxReplicas: 100, "+on("lag", target), wave(1)...)
		s.StockHPA = true
		lag := run(t, s)
		assert.Less(t, 3*demand.P99WaitSeconds, lag.P99WaitSeconds, "target %d", target)
		assert.Less(t, 2*demand.ScaleEvents, lag.ScaleEvents, "target %d", target)
	}
	assert.Less(t, demand.ReplicaSeconds, 1.25*demand.IdealReplicaSeconds)
}

func TestSQSHasNoCommitsOrRebalances(t *testing.T) {
	s := scenario(t, "minReplicas: 0, maxReplicas: 1, "+on("backlog", 10), lasting(20, 0), lasting(1, 30), lasting(60, 0))
	s.Source, s.Replicas = nil, new(int32(0))
	require.NoError(t, yaml.Unmarshal([]byte("{metadata: {name: orders}, spec: {sqs: {}}}"), &s.Source))
	assert.InDelta(t, 5+15, run(t, s).MaxWaitSeconds, 0.15)
}

func TestFloorsFollowTheStartTime(t *testing.T) {
	s := scenario(t, `maxReplicas: 9, floors: [{replicas: 5, schedule: "0 8 * * *", duration: 10m}], `+on("demand", 54), lasting(3600, 1))
	s.Start = time.Date(2027, time.March, 1, 7, 30, 0, 0, time.UTC)
	assert.Equal(t, 3600.0+4*600, run(t, s).ReplicaSeconds)
}

func TestWarnings(t *testing.T) {
	value := "metrics: [{type: External, external: {metric: {name: orders_demand}, target: {type: Value, value: 54}}}]"
	for spec, want := range map[string]string{value: "AverageValue", on("lag", 100): "when commits fall"} {
		assert.Contains(t, fmt.Sprint(run(t, scenario(t, "maxReplicas: 9, "+spec, lasting(60, 60))).Warnings), want)
	}
}

func TestBadScenariosAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*Scenario){
		"throughput":       func(s *Scenario) { s.Throughput = math.NaN() },
		"startup":          func(s *Scenario) { s.Startup = -1 },
		"replicas must":    func(s *Scenario) { s.Replicas = new(int32(-1)) },
		"31 days":          func(s *Scenario) { s.Arrivals = append(s.Arrivals, Interval{Length: math.MaxInt64}) },
		"limit of 1":       func(s *Scenario) { s.Arrivals[0].Messages = math.Inf(1) },
		`metric "cpu"`:     func(s *Scenario) { s.Autoscaler.Spec.Metrics = nil },
		"gives other_lag,": func(s *Scenario) { s.Source.Name = "other" },
	} {
		s := scenario(t, "maxReplicas: 9, "+on("demand", 54), lasting(60, 60))
		spoil(&s)
		_, err := Run(s)
		assert.ErrorContains(t, err, want)
	}
}
