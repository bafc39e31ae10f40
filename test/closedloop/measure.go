package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/weir-autoscaler/weir/scaler/simulate"
	"github.com/weir-autoscaler/weir/test/internal/broker"
	"github.com/weir-autoscaler/weir/test/internal/cluster"
	"github.com/weir-autoscaler/weir/test/internal/process"
	"github.com/weir-autoscaler/weir/test/internal/weir"
)

const (
	batchesPerSecond = 5
	// patience bounds the waits for consumers to join at the start and to finish at the end.
	patience = 5 * time.Minute
)

// stage is the running parts.
type stage struct {
	dir     string
	cluster *cluster.Cluster
	kafka   *broker.Apache
	// sent is the number of messages so far, which also picks the next one's partition.
	sent    int
	counts  []int32
	results []simulate.Result
}

// measure plays the arrivals for real, and returns a result for each policy.
func measure(ctx context.Context, dir string, arrivals []simulate.Interval) (_ []simulate.Result, err error) {
	log.Print("Starting a control plane, Apache Kafka and Weir")
	s := &stage{dir: dir, counts: slices.Repeat([]int32{firstReplicas}, len(policies)), results: make([]simulate.Result, len(policies))}
	if s.kafka, err = broker.StartApache(ctx, dir, broker.Options{}); err != nil {
		return nil, err
	}
	defer s.kafka.Stop()
	if s.cluster, err = cluster.Start(ctx, dir, cluster.Options{}); err != nil {
		return nil, err
	}
	defer s.cluster.Stop()
	server, err := weir.Install(ctx, s.cluster, weir.Options{})
	if err != nil {
		return nil, err
	}
	defer server.Kill()

	if err := s.deploy(ctx); err != nil {
		return nil, err
	}
	if err := s.play(ctx, arrivals); err != nil {
		return nil, err
	}
	for i, p := range policies {
		if s.results[i].P99WaitSeconds, err = s.p99Wait(ctx, p); err != nil {
			return nil, err
		}
	}
	return s.results, nil
}

func (s *stage) waitsFile(p policy) string { return filepath.Join(s.dir, p.name+"-waits.csv") }

// deploy starts the consumers, and adds the autoscalers once all have joined their groups.
func (s *stage) deploy(ctx context.Context) error {
	kafka, brokers := s.kafka.Client(), s.kafka.Addresses()
	if err := errors.Join(s.cluster.CreateNamespace(ctx, namespace), kafka.CreateTopic(ctx, topic, partitions)); err != nil {
		return err
	}
	var autoscalers []string
	for _, p := range policies {
		deployment, err := p.deployment(brokers, s.waitsFile(p))
		if err := errors.Join(err, kafka.Commit(ctx, p.name, topic, make([]int64, partitions)...)); err != nil {
			return err
		}
		if err := s.cluster.Apply(ctx, namespace, deployment+"---"+p.source(brokers[0])); err != nil {
			return err
		}
		autoscalers = append(autoscalers, p.autoscaler())
	}
	for _, p := range policies {
		if err := process.Until(ctx, patience, func(ctx context.Context) error {
			groups, err := kafka.Admin.DescribeGroups(ctx, p.name)
			if g := groups[p.name]; err == nil && (g.State != "Stable" || len(g.Members) != firstReplicas) {
				return fmt.Errorf("group %s is %s with %d members", p.name, g.State, len(g.Members))
			}
			return err
		}); err != nil {
			return err
		}
	}
	return s.cluster.Apply(ctx, namespace, strings.Join(autoscalers, "---\n"))
}

// play keeps to a schedule, so that a slow moment delays messages and loses none.
func (s *stage) play(ctx context.Context, seconds []simulate.Interval) error {
	due := time.Now()
	for second, in := range seconds {
		for _, batch := range broker.Spread(int(in.Messages), batchesPerSecond) {
			time.Sleep(time.Until(due))
			due = due.Add(time.Second / batchesPerSecond)
			counts := make([]int, partitions)
			for range batch {
				counts[s.sent%partitions]++
				s.sent++
			}
			if err := s.kafka.Client().Produce(ctx, topic, counts...); err != nil {
				return err
			}
		}
		if err := s.countReplicas(ctx); err != nil {
			return err
		}
		if second%30 == 0 {
			log.Printf("Second %3d: %3.0f messages, replicas %v, %s behind schedule", second, in.Messages, s.counts, max(time.Since(due), 0).Round(time.Millisecond))
		}
	}
	return nil
}

// countReplicas accounts for one second.
func (s *stage) countReplicas(ctx context.Context) error {
	for i, p := range policies {
		scale, err := s.cluster.Clientset.AppsV1().Deployments(namespace).GetScale(ctx, p.name, metav1.GetOptions{})
		if err != nil {
			return err
		}
		r, count := &s.results[i], scale.Spec.Replicas
		if count != s.counts[i] {
			r.ScaleEvents++
		}
		s.counts[i], r.PeakReplicas, r.ReplicaSeconds = count, max(r.PeakReplicas, count), r.ReplicaSeconds+float64(count)
	}
	return nil
}

// p99Wait reads the consumers' own record of each message, once they have handled all.
func (s *stage) p99Wait(ctx context.Context, p policy) (float64, error) {
	if err := process.Until(ctx, patience, func(ctx context.Context) error {
		lag, err := s.kafka.Client().Lag(ctx, p.name, topic)
		if lag > 0 {
			return fmt.Errorf("group %s still has a lag of %d", p.name, lag)
		}
		return err
	}); err != nil {
		return 0, err
	}
	record, err := os.ReadFile(s.waitsFile(p))
	if err != nil {
		return 0, err
	}
	var waits []int64
	for line := range strings.Lines(string(record)) {
		var produced, handled int64
		if _, err := fmt.Sscanf(line, "%d,%d", &produced, &handled); err != nil {
			return 0, fmt.Errorf("%s: %w", s.waitsFile(p), err)
		}
		waits = append(waits, handled-produced)
	}
	if len(waits) < s.sent {
		return 0, fmt.Errorf("the consumers of %s recorded %d of %d messages", p.name, len(waits), s.sent)
	}
	slices.Sort(waits)
	return float64(waits[len(waits)*99/100]) / 1000, nil
}
