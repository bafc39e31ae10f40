package kafka

import (
	"cmp"
	"slices"
	"time"

	"github.com/IBM/sarama"
	"github.com/twmb/franz-go/pkg/kmsg"

	"github.com/weir-autoscaler/weir/internal/flow"
)

// membership is who has which partition in a group.
type membership struct {
	// owners numbers the members that have partitions, from 1 to members.
	owners      map[partitionID]int32
	members     int32
	rebalancing bool
}

var settledStates = []string{"Stable", "Empty", "Dead", ""}

func newMembership(state string) membership {
	return membership{owners: map[partitionID]int32{}, rebalancing: !slices.Contains(settledStates, state)}
}

func (m *membership) addMember(assigned map[string][]int32) {
	number := m.members + 1
	for topic, partitions := range assigned {
		for _, partition := range partitions {
			m.owners[partitionID{topic, partition}], m.members = number, number
		}
	}
}

// ownerPeriod is how long a partition waits before Weir asks who owns it, and
// how often it asks again. A group that keeps up is never described.
func (s *source) ownerPeriod() time.Duration {
	return min(10*time.Second, s.config.StuckAfter/4)
}

func (s *source) knowsOwners(now moment) bool {
	readAt := s.group.ownership.readAt
	return readAt != 0 && now-readAt <= 3*max(s.ownerPeriod(), s.interval, time.Second)
}

func (s *source) owner(id partitionID, now moment) flow.Owner {
	switch {
	case !s.knowsOwners(now):
		return flow.OwnerUnknown
	case s.group.owners[id] == 0:
		return flow.Unowned
	default:
		return flow.Owned
	}
}

func (p *plan) askOwners(s *source) {
	g := s.group
	if g.ownership.checked >= s.round.Truncate(s.ownerPeriod()) {
		return
	}
	if q := p.inquiry(g.coordinator); q != nil && g.ownership.claim(p.pass) {
		q.groups = append(q.groups, g)
		for _, v := range s.views {
			q.topics[v.topic.id] = v.topic.name
		}
	}
}

func (g *group) setMembership(found map[string]membership, now moment) {
	g.ownership.checked = now
	m, answered := found[g.name]
	if !answered {
		return
	}
	// A classic group shows no assignments in the middle of a rebalance, so the last ones stand.
	if m.rebalancing && m.members == 0 {
		m.owners, m.members = g.owners, g.members
	}
	g.membership, g.ownership.readAt = m, now
}

// describeGroups finds the owners in classic groups, then in those of KIP-848, which DescribeGroups shows without members.
func (q *inquiry) describeGroups(c *conn) error {
	if len(q.groups) == 0 {
		return nil
	}
	request := &sarama.DescribeGroupsRequest{Version: 4}
	for _, g := range q.groups {
		request.Groups = append(request.Groups, g.name)
	}
	reply, err := ask(c, 4*len(q.groups), c.broker.DescribeGroups, request)
	if err != nil {
		return err
	}
	q.members = map[string]membership{}
	var empty []string
	for _, described := range reply.Groups {
		if described.Err != sarama.ErrNoError && described.Err != sarama.ErrGroupIDNotFound {
			continue
		}
		if q.members[described.GroupId] = classicMembership(described); len(described.Members) == 0 {
			empty = append(empty, described.GroupId)
		}
	}
	if _, known := c.versions[kmsg.ConsumerGroupDescribe]; !known || len(empty) == 0 {
		return nil
	}
	return q.describeConsumerGroups(c, empty)
}

func classicMembership(described *sarama.GroupDescription) membership {
	m := newMembership(described.State)
	for _, member := range described.Members {
		// kmsg, unlike sarama, accepts the fields that some clients append.
		var assignment kmsg.ConsumerMemberAssignment
		if assignment.ReadFrom(member.MemberAssignment) != nil {
			continue
		}
		assigned := map[string][]int32{}
		for _, topic := range assignment.Topics {
			assigned[topic.Topic] = topic.Partitions
		}
		m.addMember(assigned)
	}
	return m
}

func (q *inquiry) describeConsumerGroups(c *conn, names []string) error {
	request := sarama.NewConsumerGroupDescribeRequest(sarama.MaxVersion)
	request.GroupIDs = names
	reply, err := ask(c, 4*len(names), c.broker.ConsumerGroupDescribe, request)
	if err != nil {
		return err
	}
	for _, described := range reply.Groups {
		if described.ErrorCode != sarama.ErrNoError {
			continue
		}
		m := newMembership(described.GroupState)
		for _, member := range described.Members {
			assigned := map[string][]int32{}
			for _, topic := range member.Assignment.TopicPartitions {
				assigned[cmp.Or(topic.TopicName, q.topics[topic.TopicID])] = topic.Partitions
			}
			m.addMember(assigned)
		}
		q.members[described.GroupID] = m
	}
	return nil
}
