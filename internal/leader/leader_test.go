package leader

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
	k8stesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// campaign starts a replica, and returns it with the function that stops it.
func campaign(t *testing.T, cluster *fake.Clientset, name string) (*Election, func()) {
	election := New(&resourcelock.LeaseLock{
		LeaseMeta: metav1.ObjectMeta{Namespace: "weir-system", Name: "weir"},
		Client:    cluster.CoordinationV1(), LockConfig: resourcelock.ResourceLockConfig{Identity: name},
	})
	ctx, stop := context.WithCancel(t.Context())
	go func() { assert.NoError(t, election.Run(ctx)) }()
	synctest.Wait()
	return election, stop
}

func TestCleanStopHandsOver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := fake.NewClientset()
		first, stopFirst := campaign(t, cluster, "first")
		second, _ := campaign(t, cluster, "second")
		time.Sleep(time.Minute)
		assert.True(t, first.MayWrite())
		assert.False(t, second.MayWrite())

		stopFirst()
		time.Sleep(2500 * time.Millisecond)
		assert.False(t, first.MayWrite())
		assert.True(t, second.MayWrite())
	})
}

func TestWritingStopsBeforeTheLeaseEndsAndResumesAfterAnOutage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cluster := fake.NewClientset()
		var down atomic.Bool
		cluster.PrependReactor("*", "*", func(k8stesting.Action) (bool, runtime.Object, error) {
			return down.Load(), nil, errors.New("connection refused")
		})
		election, _ := campaign(t, cluster, "only")
		assert.True(t, election.MayWrite())

		down.Store(true)
		time.Sleep(RenewDeadline)
		assert.False(t, election.MayWrite())

		time.Sleep(time.Minute)
		down.Store(false)
		time.Sleep(3 * time.Second)
		assert.True(t, election.MayWrite())
	})
}
