package kafka

import (
	"github.com/IBM/sarama"
	"golang.org/x/time/rate"

	"github.com/weir-autoscaler/weir/internal/flow"
)

// probe is what a source has learnt of one partition beyond its offsets.
type probe struct {
	tail   tail
	search search
	// now is the partition as last measured, and before as last published.
	now, before sighting
	// unchecked marks lag that may be hollow, in a topic that Weir may not read.
	unchecked bool
}

type sighting struct {
	position, end int64
	waiting       bool
}

func (p *probe) published() { p.before = p.now }

// inquiry is what one broker is asked on the side of a poll. Its answers
// refine later measurements, and its failure fails nothing.
type inquiry struct {
	broker *broker
	groups []*group
	// topics names the topics of those groups by id.
	topics   map[sarama.Uuid]string
	members  map[string]membership
	scans    []*scan
	searches []*searchJob
}

// inquire plans the inquiries that a view calls for, and reports whether one is worth a short wait.
func (p *plan) inquire(s *source, v *view, offsets []flow.Offsets) (doubtful bool) {
	if v.reading.Busy() {
		p.askOwners(s)
	}
	for i := range offsets {
		o, pr := &offsets[i], &v.probes[i]
		if o.At.IsZero() {
			continue
		}
		waited := v.history.Waited(i)
		if waited >= s.ownerPeriod() {
			p.askOwners(s)
		}
		at := partitionRef{v.topic, int32(i)}
		doubtful = p.askTail(s, at, pr, o, waited) || doubtful
		if offset, before, undated := v.history.Undated(i); undated {
			doubtful = p.askTimestamp(at, pr, offset, before) || doubtful
		} else {
			pr.search = search{}
		}
	}
	return doubtful
}

// inquiry returns nil if the broker cannot take one now.
func (p *plan) inquiry(b *broker) *inquiry {
	if b == nil || b.gone || b.main.err != nil || !b.side.free(p.now) {
		return nil
	}
	if p.inquiries[b] == nil {
		p.inquiries[b] = &inquiry{broker: b, topics: map[sarama.Uuid]string{}}
	}
	return p.inquiries[b]
}

func (p *plan) sendInquiries() {
	c := p.cluster
	for b, q := range p.inquiries {
		// A lookup may have taken the link since an overdue poll planned this.
		if b.side.busy {
			continue
		}
		c.run(&b.side, q.make, func(err error) { q.apply(c, err) })
	}
}

func (q *inquiry) make(c *conn) error {
	if err := q.describeGroups(c); err != nil {
		return err
	}
	if err := q.searchTimestamps(c); err != nil {
		return err
	}
	return q.scanTails(c)
}

func (q *inquiry) apply(c *cluster, err error) {
	for _, g := range q.groups {
		g.setMembership(q.members, c.now)
	}
	for _, job := range q.searches {
		job.apply()
	}
	for _, scan := range q.scans {
		scan.apply(err, c.now)
	}
}

// allows reports whether a ration has a request left, without taking it.
func (p *plan) allows(ration *rate.Limiter) bool {
	return ration.TokensAt(p.clock) >= 1
}
