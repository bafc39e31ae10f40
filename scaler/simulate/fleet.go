package simulate

import "time"

// fleet is the consumers. They share the work evenly, and act as one in rebalances and commits.
type fleet struct {
	*Scenario
	// ready replicas work; starting has the time at which each of the others will.
	ready    int32
	starting []time.Duration
	// members is the size of the group since the last rebalance, which ends at pausedUntil.
	members     int32
	pausedUntil time.Duration
	committed   float64
	nextCommit  time.Duration
}

func newFleet(s *Scenario, replicas int32) *fleet {
	return &fleet{Scenario: s, ready: replicas, members: replicas, nextCommit: s.CommitInterval - s.CommitLead}
}

func (f *fleet) count() int32 { return f.ready + int32(len(f.starting)) }

// resize removes the newest replicas first, as a ReplicaSet does.
func (f *fleet) resize(count int32, now time.Duration) {
	for f.count() < count {
		f.starting = append(f.starting, now+f.Startup)
	}
	f.ready = min(f.ready, count)
	f.starting = f.starting[:count-f.ready]
}

// advance starts replicas, rebalances and commits, as each falls due.
func (f *fleet) advance(now time.Duration, handled float64) {
	for len(f.starting) > 0 && f.starting[0] <= now {
		f.starting = f.starting[1:]
		f.ready++
	}
	if f.members != f.ready && f.Source.Spec.Kafka != nil {
		f.committed, f.pausedUntil = handled, now+f.Rebalance // consumers commit as they give up partitions
	}
	f.members = f.ready
	if now >= f.nextCommit {
		f.committed, f.nextCommit = handled, f.nextCommit+f.CommitInterval
	}
}

// capacity is the messages a second that the fleet can handle now.
func (f *fleet) capacity(now time.Duration) float64 {
	if now < f.pausedUntil {
		return 0
	}
	working := min(f.members, f.ready)
	if f.Partitions > 0 && f.Source.Spec.Kafka != nil {
		working = min(working, f.Partitions)
	}
	return float64(working) * f.Throughput
}
