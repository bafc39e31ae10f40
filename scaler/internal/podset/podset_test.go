package podset

import (
	"context"
	"fmt"
	"math/rand/v2"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/cache"

	"github.com/weir-autoscaler/weir/scaler/internal/poll"
)

func listed(context.Context, cache.ResourceEventHandler) error { return nil }

func open(t *testing.T, x *Index, selector, owner string) *Set {
	parsed, err := labels.Parse(selector)
	require.NoError(t, err)
	defer synctest.Wait()
	return x.Open("shop", parsed, owner, func() {})
}

func pod(namespace, name string, set labels.Set) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: set}}
}

func TestSetsAgreeWithASearchOfEveryPod(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		random, x := rand.New(rand.NewPCG(1, 2)), NewIndex(t.Context(), listed)
		selectors := []string{"app=0", "app=1,track=0", "app in (0,1)", "app!=2,track", "track==1"}
		var sets []*Set
		var pods [2][8]*corev1.Pod
		for step := range 500 {
			if step%100 == 0 {
				sets = append(sets, open(t, x, selectors[len(sets)], ""))
			}
			namespace, i := random.IntN(2), random.IntN(8)
			after := pod([]string{"shop", "other"}[namespace], fmt.Sprint(i), labels.Set{"app": fmt.Sprint(random.IntN(3)), "track": fmt.Sprint(random.IntN(2))})
			if random.IntN(4) == 0 {
				after = nil
			}
			x.podChanged(pods[namespace][i], after)
			pods[namespace][i] = after
			for _, s := range sets {
				var want []*corev1.Pod
				for _, p := range pods[0] {
					if p != nil && s.selector.Matches(labels.Set(p.Labels)) {
						want = append(want, p)
					}
				}
				got, _, err := s.Pods()
				require.NoError(t, err)
				require.Equal(t, want, got, "%s at step %d", s.selector, step)
			}
		}
		for _, s := range sets {
			s.Close()
		}
		assert.Empty(t, x.sets)
	})
}

func TestPodsSharedWithAnotherOwnerAreReported(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		x := NewIndex(t.Context(), listed)
		rival := func(s *Set) string {
			_, name, err := s.Pods()
			require.NoError(t, err)
			return name
		}
		web, canary, observer := open(t, x, "app=web", "web"), open(t, x, "app=web,track=canary", "canary"), open(t, x, "app=web", "")
		x.podChanged(nil, pod("shop", "a", labels.Set{"app": "web"}))
		assert.Empty(t, rival(web))

		x.podChanged(nil, pod("shop", "b", labels.Set{"app": "web", "track": "canary"}))
		assert.Equal(t, []string{"canary", "web", ""}, []string{rival(web), rival(canary), rival(observer)})
		canary.Close()
		assert.Empty(t, rival(web))
	})
}

func TestPodsNotYetListedAreUnknownAndNotNone(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		x := NewIndex(t.Context(), func(ctx context.Context, _ cache.ResourceEventHandler) error {
			<-ctx.Done()
			return ctx.Err()
		})
		_, _, err := open(t, x, "app=web", "").Pods()
		assert.ErrorIs(t, err, poll.ErrPending)
	})
}
