package broker

import (
	"context"
	"fmt"
	"time"

	"github.com/twmb/franz-go/pkg/kadm"
	"github.com/twmb/franz-go/pkg/kgo"

	"github.com/weir-autoscaler/weir/test/internal/process"
)

// settleLimit bounds the wait for leaders and coordinators to be elected.
const settleLimit = 2 * time.Minute

// Client makes topics, messages and commits. It shares no code with the client inside Weir.
type Client struct {
	// Kgo produces to the partition that each record names.
	Kgo   *kgo.Client
	Admin *kadm.Client
}

// NewClient connects on first use.
func NewClient(addresses []string, options ...kgo.Opt) (*Client, error) {
	client, err := kgo.NewClient(append([]kgo.Opt{
		kgo.SeedBrokers(addresses...),
		kgo.RecordPartitioner(kgo.ManualPartitioner()),
		kgo.ProducerLinger(0),
		kgo.MetadataMinAge(100 * time.Millisecond),
		kgo.UnknownTopicRetries(20),
	}, options...)...)
	if err != nil {
		return nil, err
	}
	return &Client{Kgo: client, Admin: kadm.NewClient(client)}, nil
}

// Close drops the client's connections.
func (c *Client) Close() { c.Kgo.Close() }

// CreateTopic makes a topic, and waits until every partition answers.
func (c *Client) CreateTopic(ctx context.Context, topic string, partitions int) error {
	if _, err := c.Admin.CreateTopic(ctx, int32(partitions), -1, nil, topic); err != nil {
		return fmt.Errorf("creating topic %s: %w", topic, err)
	}
	return process.Until(ctx, settleLimit, func(ctx context.Context) error {
		ends, err := c.Ends(ctx, topic)
		if err == nil && len(ends) != partitions {
			return fmt.Errorf("topic %s has %d of its %d partitions", topic, len(ends), partitions)
		}
		return err
	})
}

// Produce sends counts[i] messages to partition i, and returns when all are acknowledged.
func (c *Client) Produce(ctx context.Context, topic string, counts ...int) error {
	var records []*kgo.Record
	for partition, count := range counts {
		for range count {
			records = append(records, &kgo.Record{Topic: topic, Partition: int32(partition), Value: []byte("order")})
		}
	}
	return c.Kgo.ProduceSync(ctx, records...).FirstErr()
}

// Spread divides total messages evenly among partitions, for Produce.
func Spread(total, partitions int) []int {
	counts := make([]int, partitions)
	for i := range counts {
		counts[i] = (total + partitions - 1 - i) / partitions
	}
	return counts
}

// Commit sets the group's position on partition i to offsets[i], leaving out negative ones. The
// group must have no members.
func (c *Client) Commit(ctx context.Context, group, topic string, offsets ...int64) error {
	var commits kadm.Offsets
	for partition, offset := range offsets {
		if offset >= 0 {
			commits.AddOffset(topic, int32(partition), offset, -1)
		}
	}
	// A new cluster elects its group coordinators on first use.
	return process.Until(ctx, settleLimit, func(ctx context.Context) error {
		return c.Admin.CommitAllOffsets(ctx, group, commits)
	})
}

// Ends returns the end offset of each partition.
func (c *Client) Ends(ctx context.Context, topic string) ([]int64, error) {
	listed, err := c.Admin.ListEndOffsets(ctx, topic)
	if err == nil {
		err = listed.Error()
	}
	if err != nil {
		return nil, fmt.Errorf("listing the ends of %s: %w", topic, err)
	}
	ends := make([]int64, len(listed[topic]))
	for i := range ends {
		ends[i] = listed[topic][int32(i)].Offset
	}
	return ends, nil
}

// Lag is the sum of end minus commit over the topic's partitions. A missing commit counts as 0.
func (c *Client) Lag(ctx context.Context, group, topic string) (int64, error) {
	commits, err := c.Admin.FetchOffsets(ctx, group)
	if err != nil {
		return 0, fmt.Errorf("fetching the commits of %s: %w", group, err)
	}
	ends, err := c.Ends(ctx, topic)
	var lag int64
	for partition, end := range ends {
		lag += end - max(0, commits[topic][int32(partition)].At)
	}
	return lag, err
}
