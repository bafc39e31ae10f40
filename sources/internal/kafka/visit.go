package kafka

import (
	"time"

	"github.com/IBM/sarama"
)

// partitionRef is a partition of a topic that may since have lost it.
type partitionRef struct {
	topic  *topic
	number int32
}

func (r partitionRef) partition() *partition {
	if int(r.number) >= len(r.topic.partitions) {
		return nil
	}
	return &r.topic.partitions[r.number]
}

// visit is all that one broker is asked for a poll: one request for the commits
// of its groups, and one for each kind of offset of its partitions.
type visit struct {
	broker     *broker
	groups     []*group
	partitions [bounds][]partitionRef

	askedAt time.Time
	commits map[string]*sarama.OffsetFetchResponseGroup
	offsets [bounds]*sarama.OffsetResponse
}

// make runs off the cluster's goroutine, so it reads nothing of groups and topics but their names.
// Commits come first: an end that is newer than the commit errs towards more lag.
func (v *visit) make(c *conn) (err error) {
	v.askedAt = time.Now()
	if err = v.readCommits(c); err != nil {
		return err
	}
	for which, partitions := range v.partitions {
		if len(partitions) == 0 {
			continue
		}
		request, position := sarama.NewOffsetRequest(sarama.MaxVersion), sarama.OffsetNewest
		switch bound(which) {
		case lastStable:
			request.IsolationLevel = sarama.ReadCommitted
		case logStart:
			position = sarama.OffsetOldest
		}
		for _, at := range partitions {
			request.AddBlock(at.topic.name, at.number, position, 1)
		}
		if v.offsets[which], err = ask(c, len(partitions)/16, c.broker.GetAvailableOffsets, request); err != nil {
			return err
		}
	}
	return nil
}

// readCommits asks for all topics of each group, so that sources that share a group share the answer.
func (v *visit) readCommits(c *conn) error {
	v.commits = make(map[string]*sarama.OffsetFetchResponseGroup, len(v.groups))
	if len(v.groups) > 0 && c.batchesGroups() {
		request := &sarama.OffsetFetchRequest{Version: 8, Groups: make([]sarama.OffsetFetchRequestGroup, len(v.groups))}
		for i, g := range v.groups {
			request.Groups[i].GroupId = g.name
		}
		reply, err := ask(c, len(v.groups), c.broker.FetchOffset, request)
		if err != nil {
			return err
		}
		for i := range reply.Groups {
			v.commits[reply.Groups[i].GroupId] = &reply.Groups[i]
		}
		return nil
	}
	for _, g := range v.groups {
		reply, err := ask(c, 1, c.broker.FetchOffset, sarama.NewOffsetFetchRequest(sarama.V2_5_0_0, g.name, nil))
		if err != nil {
			return err
		}
		v.commits[g.name] = &sarama.OffsetFetchResponseGroup{Blocks: reply.Blocks, Err: reply.Err}
	}
	return nil
}

// apply records the answers, or that there are none.
func (v *visit) apply(c *cluster, err error) {
	askedAt := v.askedAt.Sub(c.epoch)
	for _, g := range v.groups {
		v.applyCommits(g, err, askedAt, c.now)
	}
	for which, partitions := range v.partitions {
		for _, at := range partitions {
			part := at.partition()
			if part == nil || part.leader != v.broker {
				continue
			}
			offset := &part.offsets[which]
			if value, err := v.offsetOf(at, bound(which), err); err != nil {
				offset.fail(err, c.now)
				at.topic.suspect = true
			} else {
				offset.answer(askedAt, c.now)
				offset.value = value
			}
		}
	}
}

func (v *visit) offsetOf(at partitionRef, which bound, err error) (int64, error) {
	if err != nil {
		return 0, err
	}
	switch block := v.offsets[which].GetBlock(at.topic.name, at.number); {
	case block != nil && block.Err != sarama.ErrNoError:
		return 0, partitionFailure(block.Err)
	case block == nil || block.Offset < 0:
		return 0, partitionFailure(sarama.ErrOffsetNotAvailable)
	default:
		return block.Offset, nil
	}
}

func (v *visit) applyCommits(g *group, err error, askedAt, now moment) {
	reply, code := v.commits[g.name], sarama.ErrConsumerCoordinatorNotAvailable
	if err == nil && reply != nil {
		code = reply.Err
	}
	elsewhere := code == sarama.ErrNotCoordinatorForConsumer || code == sarama.ErrConsumerCoordinatorNotAvailable
	guessed := len(g.guesses) > 0 && g.guesses[0] == v.broker
	switch {
	case guessed && elsewhere:
		g.nextGuess(now)
		return
	case guessed:
		g.coordinator, g.guesses, g.location.checked = v.broker, nil, now
	case g.coordinator != v.broker:
		return
	}
	switch g.suspect = elsewhere; {
	case err != nil:
		g.fail(err, now)
	case code == sarama.ErrNoError, code == sarama.ErrGroupIDNotFound:
		g.answer(askedAt, now)
		g.commits = reply.Blocks
	default:
		g.fail(groupFailure(g.name, code), now)
	}
}
