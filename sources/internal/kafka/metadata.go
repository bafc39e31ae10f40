package kafka

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/IBM/sarama"

	"github.com/weir-autoscaler/weir/sources/internal/collect"
)

const maxBrokers = 2000

var errBrokerCount = collect.Fail(collect.BadResponse, fmt.Sprintf("it lists no brokers, or more than %d", maxBrokers))

// setBrokers takes in the list of brokers that came over a link.
func (c *cluster) setBrokers(listed []*sarama.Broker, via *link) {
	current := make(map[*broker]bool, len(listed))
	for _, b := range listed {
		current[c.broker(b.ID(), b.Addr())] = true
	}
	for _, b := range c.brokers {
		if !current[b] {
			c.dropBroker(b)
		} else if via == &b.side {
			c.guide = b
		}
	}
	for _, seed := range c.seeds {
		if !seed.busy && !slices.Contains(c.seeds, via) {
			seed.hangUp()
		}
	}
}

func (c *cluster) setTopic(t *topic, reply *sarama.TopicMetadata) {
	t.suspect = false
	if reply.Err != sarama.ErrNoError || len(reply.Partitions) == 0 {
		t.partitions = nil
		t.fail(topicFailure(t.name, cmp.Or(reply.Err, sarama.ErrLeaderNotAvailable)), c.now)
		return
	}
	t.answer(c.now, c.now)
	t.id = reply.Uuid
	if count := len(reply.Partitions); count != len(t.partitions) {
		resized := make([]partition, count)
		copy(resized, t.partitions)
		t.partitions = resized
	}
	for _, listed := range reply.Partitions {
		if listed.ID < 0 || int(listed.ID) >= len(t.partitions) {
			continue
		}
		part := &t.partitions[listed.ID]
		if leader := c.brokers[listed.Leader]; leader != part.leader {
			// What the old leader failed to give is asked of the new one in the same poll.
			part.leader = leader
			for i := range part.offsets {
				if offset := &part.offsets[i]; offset.err != nil {
					offset.checked = 0
				}
			}
		}
	}
}

func (c *cluster) setCoordinator(g *group, reply *sarama.FindCoordinatorResponse) {
	var b *broker
	if reply.Err == sarama.ErrNoError && reply.Coordinator != nil {
		b = c.brokers[reply.Coordinator.ID()]
	}
	if b == nil {
		g.notLocated(groupFailure(g.name, cmp.Or(reply.Err, sarama.ErrConsumerCoordinatorNotAvailable)), c.now)
		return
	}
	if g.location.checked, g.suspect = c.now, false; b != g.coordinator {
		g.coordinator, g.guesses, g.checked = b, nil, 0
	}
}
