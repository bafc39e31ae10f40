// Package leader elects the one replica that writes.
//
// A replica that loses the lease stands again instead of exiting, since it
// still serves metrics, and an outage of the API server must not stop that.
package leader

import (
	"context"
	"errors"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"golang.org/x/time/rate"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/klog/v2"
)

const (
	// Another replica takes over leaseDuration after the last renewal it saw.
	leaseDuration = 12 * time.Second
	// RenewDeadline is how long a renewal permits writing. The gap to
	// leaseDuration is the time that a write in flight has to land.
	RenewDeadline = 8 * time.Second
	retryPeriod   = time.Second
)

// Election is one replica's part in the election.
type Election struct {
	lock *fencedLock
}

// New prepares to campaign for a lock.
func New(lock resourcelock.Interface) *Election {
	return &Election{lock: &fencedLock{Interface: lock, failures: rate.Sometimes{Interval: time.Minute}}}
}

// MayWrite reports whether this replica renewed the lease recently enough to
// be sure that it still holds it. Asking the clock, and not the election's
// goroutine, makes the answer right at the instant a frozen process wakes.
func (e *Election) MayWrite() bool {
	renewed := e.lock.renewed.Load()
	return renewed != nil && time.Since(*renewed) < RenewDeadline
}

// Run campaigns until ctx ends, and then hands the lease over.
func (e *Election) Run(ctx context.Context) error {
	for ctx.Err() == nil {
		elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
			Lock: e.lock, Name: "weir",
			LeaseDuration: leaseDuration, RenewDeadline: RenewDeadline, RetryPeriod: retryPeriod,
			Callbacks: leaderelection.LeaderCallbacks{
				OnStartedLeading: func(context.Context) { klog.InfoS("Became the leader", "lease", e.lock.Describe()) },
				OnStoppedLeading: func() {
					if e.lock.renewed.Swap(nil) != nil {
						klog.InfoS("No longer the leader", "lease", e.lock.Describe())
					}
				},
			},
		})
		if err != nil {
			return err
		}
		// The elector would log each second of an outage. The lock logs it once a minute.
		elector.Run(klog.NewContext(ctx, logr.Discard()))
	}
	return e.release(context.WithoutCancel(ctx))
}

// release stands in for client-go's ReleaseOnCancel, which also runs after a
// lost lease and can then clear the name of the replica that has taken over.
func (e *Election) release(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	record, _, err := e.lock.Get(ctx)
	if err != nil || record.HolderIdentity != e.lock.Identity() {
		return nil // It is not ours, or it runs out by itself.
	}
	record.HolderIdentity = ""
	return e.lock.Interface.Update(ctx, *record)
}

// fencedLock notes when the last successful claim to the lease was sent.
type fencedLock struct {
	resourcelock.Interface
	renewed  atomic.Pointer[time.Time]
	failures rate.Sometimes
}

func (l *fencedLock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	record, raw, err := l.Interface.Get(ctx)
	if !apierrors.IsNotFound(err) {
		l.logFailure(err)
	}
	return record, raw, err
}

// logFailure leaves out the errors that are part of any election.
func (l *fencedLock) logFailure(err error) {
	if err != nil && !errors.Is(err, context.Canceled) && !apierrors.IsConflict(err) && !apierrors.IsAlreadyExists(err) {
		l.failures.Do(func() { klog.ErrorS(err, "Cannot use the lease", "lease", l.Describe()) })
	}
}

func (l *fencedLock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.claim(ctx, record, l.Interface.Create)
}

func (l *fencedLock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.claim(ctx, record, l.Interface.Update)
}

func (l *fencedLock) claim(ctx context.Context, record resourcelock.LeaderElectionRecord,
	write func(context.Context, resourcelock.LeaderElectionRecord) error,
) error {
	sent := time.Now()
	err := write(ctx, record)
	if err == nil {
		l.renewed.Store(&sent)
	}
	l.logFailure(err)
	return err
}
