package kafka

import (
	"cmp"
	"maps"
	"slices"

	"github.com/IBM/sarama"
)

// maxLocated keeps a lookup short where each group takes a request of its own.
const maxLocated = 200

// lookup asks any one broker for the leaders of topics and the coordinators of groups.
type lookup struct {
	topics []*topic
	groups []*group

	metadata     *sarama.MetadataResponse
	coordinators []*sarama.FindCoordinatorResponse
	batches      bool
}

// lookUp starts a lookup of what the plan lacks, unless one is under way and not slow.
func (p *plan) lookUp() {
	if len(p.stale)+len(p.homeless) == 0 {
		return
	}
	groups := p.startGuessing()
	if len(p.stale)+len(groups) == 0 && len(p.brokers) > 0 {
		return
	}
	guides, hopeful := p.chooseGuides()
	for _, l := range guides {
		c, job := p.cluster, &lookup{topics: p.stale, groups: groups}
		c.lookup = l
		c.run(l, job.make, func(err error) {
			if c.lookup == l {
				c.lookup = nil
			}
			if err == nil {
				job.apply(c, l, !hopeful)
			}
		})
	}
	if hopeful {
		p.wakeAt = min(p.wakeAt, p.now+slowAfter)
	} else {
		p.failLookups(p.seeds[0].err)
	}
}

// startGuessing returns the groups whose coordinator the lookup should ask for.
// sarama asks for one at a time, so a crowd is instead offered to each broker in
// turn, along with the poll: the one that gives a group's commits coordinates it.
func (p *plan) startGuessing() []*group {
	switch {
	case len(p.brokers) == 0:
		return nil
	case !p.batches || len(p.homeless) <= len(p.brokers):
		return p.homeless[:min(len(p.homeless), maxLocated)]
	}
	brokers := slices.Collect(maps.Values(p.brokers))
	// One group is asked for all the same, since a new cluster has no coordinators until then.
	for _, g := range p.homeless[1:] {
		if g.guesses, g.passedOver = brokers, false; !p.followGuesses(g) {
			p.wakeAt = p.now
		}
	}
	return p.homeless[:1]
}

// chooseGuides returns the links to look up on now, if any. Hopeful is false
// once every address has failed: some are still tried, and nobody waits for them.
func (p *plan) chooseGuides() (guides []*link, hopeful bool) {
	var sides []*link
	for _, b := range p.brokers {
		if sides = append(sides, &b.side); b.healthy() {
			hopeful = true
			guides = append(guides, &b.side)
		}
	}
	if b := p.guide; b != nil && !b.gone && b.healthy() {
		guides = slices.Insert(guides, 0, &b.side)
	}
	if !slices.ContainsFunc(guides, func(l *link) bool { return !l.slow(p.now) }) {
		guides = slices.DeleteFunc(slices.Clone(p.seeds), func(l *link) bool { return l.err != nil })
		hopeful = hopeful || len(guides) > 0
	}
	if !hopeful {
		return slices.Concat(p.longestUntried(p.seeds), p.longestUntried(sides)), false
	}
	free := slices.IndexFunc(guides, func(l *link) bool { return l.free(p.now) })
	if free < 0 || p.lookup != nil && !p.lookup.slow(p.now) {
		return nil, true
	}
	return guides[free : free+1], true
}

func (p *plan) longestUntried(links []*link) []*link {
	links = slices.DeleteFunc(slices.Clone(links), func(l *link) bool { return !l.free(p.now) })
	slices.SortFunc(links, func(a, b *link) int { return cmp.Compare(a.started, b.started) })
	return links[:min(len(links), 1)]
}

func (p *plan) failLookups(err error) {
	for _, t := range p.stale {
		if t.checked = p.now; t.readAt == 0 {
			t.err = err
		}
	}
	for _, g := range p.homeless {
		if len(g.guesses) == 0 {
			g.notLocated(err, p.now)
		}
	}
	p.wakeAt = p.now
}

func (l *lookup) make(c *conn) (err error) {
	request := sarama.NewMetadataRequest(sarama.MaxVersion, nil)
	// An empty list asks for the brokers alone, and a nil one for every topic.
	request.Topics = make([]string, len(l.topics))
	for i, t := range l.topics {
		request.Topics[i] = t.name
	}
	if l.metadata, err = ask(c, len(l.topics), c.broker.GetMetadata, request); err != nil {
		return err
	}
	if len(l.metadata.Brokers) == 0 || len(l.metadata.Brokers) > maxBrokers {
		return errBrokerCount
	}
	l.batches, l.coordinators = c.batchesGroups(), make([]*sarama.FindCoordinatorResponse, len(l.groups))
	for i, g := range l.groups {
		request := &sarama.FindCoordinatorRequest{Version: 2, CoordinatorKey: g.name}
		if l.coordinators[i], err = ask(c, 1, c.broker.FindCoordinator, request); err != nil {
			return err
		}
	}
	return nil
}

func (l *lookup) apply(c *cluster, via *link, wasDown bool) {
	c.batches = l.batches
	c.setBrokers(l.metadata.Brokers, via)
	replies := make(map[string]*sarama.TopicMetadata, len(l.metadata.Topics))
	for _, reply := range l.metadata.Topics {
		replies[reply.Name] = reply
	}
	for _, t := range l.topics {
		c.setTopic(t, cmp.Or(replies[t.name], &sarama.TopicMetadata{Err: sarama.ErrUnknown}))
	}
	for i, g := range l.groups {
		c.setCoordinator(g, l.coordinators[i])
	}
	if wasDown {
		c.recovered()
	}
}
