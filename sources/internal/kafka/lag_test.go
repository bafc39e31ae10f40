package kafka

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/twmb/franz-go/pkg/kfake"
	"github.com/twmb/franz-go/pkg/kmsg"
	"github.com/twmb/franz-go/pkg/kversion"

	"github.com/weir-autoscaler/weir/sources/internal/collect"
)

func TestLagIsWhatAConsumerWouldReceive(t *testing.T) {
	latest := func(*collect.Source) {}
	for _, test := range []struct {
		name               string
		start, end, commit int64
		reset              option
		want               float64
		warnings           []string
	}{
		{"a commit", 0, 100, 40, latest, 60, nil},
		{"K1 no commit, earliest", 0, 6, -1, earliest, 6, []string{"NoCommits"}},
		{"K2 no commit, latest", 0, 6, -1, latest, 0, []string{"NoCommits"}},
		{"K3 commit past the end", 0, 100, 105, earliest, 0, []string{"CommitPastEnd"}},
		{"K4 no commit and all expired", 1000, 1000, -1, earliest, 0, []string{"NoCommits"}},
		{"K5 expired, earliest", 900, 1000, 100, earliest, 100, []string{"OffsetsExpired"}},
		{"K5 expired, latest", 900, 1000, 100, latest, 0, []string{"OffsetsExpired"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			run(t, func(t *testing.T, f *fixture) {
				f.topic("orders", int(test.end))
				require.NoError(t, f.fake.DeleteRecords("orders", 0, test.start))
				if test.commit >= 0 {
					f.commit("billing", "orders", test.commit)
				}
				w := f.watch("billing", topics("orders"), test.reset)
				assert.Equal(t, test.want, w.value(lag))
				assert.Equal(t, test.warnings, slices.Sorted(maps.Keys(w.warnings())))
				assert.Equal(t, test.commit < 0, w.hints().Wake, "a group with no commits needs one replica")
			})
		})
	}
}

func TestMessagesThatExpireWhileWatchedLeaveTheLag(t *testing.T) {
	run(t, func(t *testing.T, f *fixture) {
		f.topic("orders", 100)
		f.commit("billing", "orders", 10)
		w := f.watch("billing", earliest)
		require.NoError(t, f.fake.DeleteRecords("orders", 0, 70))
		pass(refreshEvery)
		assert.Equal(t, 30.0, w.value(lag))
	})
}

func TestArrivalsOnAPartitionWithNoCommitWakeOneReplica(t *testing.T) {
	run(t, func(t *testing.T, f *fixture) {
		f.topic("orders", 5, 5, 0)
		f.commit("billing", "orders", 5, 5, -1)
		w := f.watch("billing")
		assert.Empty(t, w.hints().NeedsOne)

		f.produce("orders", 0, 0, 3)
		pass(time.Second)
		assert.Zero(t, w.value(lag))
		assert.True(t, w.hints().Wake)
		assert.Contains(t, w.warnings()["MessagesSkipped"], "topic orders partition 2")

		f.commit("billing", "orders", -1, -1, 3)
		pass(time.Second)
		assert.Empty(t, w.hints().NeedsOne)
		assert.Empty(t, w.warnings())
	})
}

func TestTopicsFollowTheCommits(t *testing.T) {
	run(t, func(t *testing.T, f *fixture) {
		f.topic("orders", 10, 10)
		f.topic("refunds", 7)
		w := f.watch("billing")
		for _, sample := range w.last().Samples {
			assert.ErrorContains(t, sample.Unknown, "group billing has no commits")
		}

		f.commit("billing", "orders", 1, 2)
		f.commit("billing", "refunds", 3)
		pass(2 * time.Second)
		items := w.last().Samples[lag].Items
		require.Len(t, items, 2)
		assert.Equal(t, []any{"orders", 17.0, int32(2)}, []any{items[0].Labels["topic"], items[0].Value, items[0].Partitions})
		assert.Equal(t, []any{"refunds", 4.0, int32(1)}, []any{items[1].Labels["topic"], items[1].Value, items[1].Partitions})
		assert.EqualValues(t, 3, w.last().Samples[demand].Items[0].Partitions)

		require.NoError(t, f.fake.DeleteTopic("refunds"))
		pass(time.Second)
		assert.Equal(t, 17.0, w.value(lag))
	})
}

func TestAddedPartitionsAreCounted(t *testing.T) {
	run(t, func(t *testing.T, f *fixture) {
		f.topic("orders", 4)
		w := f.watch("billing", topics("orders"), earliest)
		_, err := f.admin.CreatePartitions(t.Context(), 2, "orders")
		require.NoError(t, err)
		f.send(f.client(), "orders", 0, 0, 5)
		pass(refreshEvery + time.Second)
		assert.Equal(t, 9.0, w.value(lag))
		assert.EqualValues(t, 3, w.last().Partitions)
	})
}

func TestATopicMadeAnewStartsAfresh(t *testing.T) {
	run(t, func(t *testing.T, f *fixture) {
		f.topic("orders", 100)
		require.NoError(t, f.fake.DeleteRecords("orders", 0, 90))
		w := f.watch("billing", topics("orders"), earliest)
		require.NoError(t, f.fake.DeleteTopic("orders"))
		f.connect()
		f.topic("orders", 7)
		pass(time.Second)
		assert.Equal(t, 7.0, w.value(lag))
		assert.Zero(t, w.value(arrivalRate), "a log that shrank is no negative rate")
	})
}

func TestAMisspeltTopicIsNamedAndNotCreatedAndHarmsNoOther(t *testing.T) {
	run(t, func(t *testing.T, f *fixture) {
		f.topic("orders", 6)
		alone := f.start("a", topics("odrers"))
		mixed := f.start("b", topics("orders", "odrers"), earliest)
		right := f.watch("c", topics("orders"), earliest)

		alone.fails(collect.NotFound, "topic odrers does not exist")
		items := mixed.last().Samples[lag].Items
		assert.ErrorContains(t, items[0].Partial, "topic odrers does not exist")
		assert.NoError(t, items[1].Partial, "a selector can still pick the other topic")
		assert.Error(t, mixed.last().Samples[demand].Items[0].Partial)
		assert.Equal(t, 6.0, right.value(lag))
		assert.Nil(t, f.fake.TopicInfo("odrers"))

		f.topic("odrers", 2)
		pass(2 * time.Second)
		assert.Equal(t, 8.0, mixed.value(lag))
	})
}

func TestBrokersTooOldToBatchGroupsAreAskedForEach(t *testing.T) {
	for name, versions := range map[string]*kversion.Versions{"2.1": kversion.V2_1_0(), "2.8": kversion.V2_8_0()} {
		t.Run(name, func(t *testing.T) {
			run(t, func(t *testing.T, f *fixture) {
				f.topic("orders", 10, 10, 10)
				var watchers []*watcher
				for i, group := range []string{"a", "b", "c", "d", "e"} {
					f.commit(group, "orders", int64(i), 10, 10)
					watchers = append(watchers, f.start(group))
				}
				pass(3500 * time.Millisecond)
				for i, w := range watchers {
					assert.EqualValues(t, 10-i, w.value(lag))
				}
				f.network.count()
				pass(time.Second)
				requests, _ := f.network.count()
				assert.Equal(t, len(watchers), requests[kmsg.OffsetFetch])
			}, kfake.MaxVersions(versions))
		})
	}
}
