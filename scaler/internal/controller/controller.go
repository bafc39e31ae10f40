// Package controller drives Autoscalers. It evaluates each from memory whenever something that
// bears on it changes, writes the target's scale at once, and lets status and events follow.
//
// One lock guards all state. Nothing waits on the network while it is held.
package controller

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/record"
	"k8s.io/client-go/util/workqueue"

	"github.com/weir-autoscaler/weir/scaler/internal/kube"
	"github.com/weir-autoscaler/weir/scaler/internal/podset"
	"github.com/weir-autoscaler/weir/scaler/internal/reading"
	"github.com/weir-autoscaler/weir/scaler/internal/target"
	"github.com/weir-autoscaler/weir/sources/series"
)

const (
	scaleWriters  = 32
	statusWriters = 4
)

// Config is what a controller needs from its process.
type Config struct {
	REST  *rest.Config
	Store *series.Store
	Pods  podset.Source
	Log   logr.Logger
	// MayWrite reports whether this replica is the leader. It may change any number of times.
	MayWrite      func() bool
	FetchInterval time.Duration
}

type queue = *workqueue.Typed[*autoscaler]

// Controller runs all Autoscalers of a cluster. It is also the Prometheus collector of their metrics.
type Controller struct {
	config  Config
	client  *kube.Client
	metrics metrics

	// Set by Start.
	ctx      context.Context
	started  time.Time
	targets  *target.Tracker
	pods     *podset.Index
	readings *reading.Hub
	events   record.EventRecorder

	evaluations, scales, statuses queue
	scalesInFlight                atomic.Int32

	mu          sync.Mutex
	leading     bool
	autoscalers map[types.NamespacedName]*autoscaler
	owners      owners
}

// New returns a controller that does nothing until Start.
func New(config Config) (*Controller, error) {
	client, err := kube.New(config.REST, config.MayWrite)
	if err != nil {
		return nil, err
	}
	return &Controller{
		config: config, client: client, metrics: newMetrics(),
		evaluations: workqueue.NewTyped[*autoscaler](), scales: workqueue.NewTyped[*autoscaler](), statuses: workqueue.NewTyped[*autoscaler](),
		autoscalers: map[types.NamespacedName]*autoscaler{}, owners: newOwners(),
	}, nil
}

// Start watches at once, leads while it may write, and returns when ctx has ended.
func (c *Controller) Start(ctx context.Context) error {
	c.ctx, c.started = ctx, time.Now()
	c.targets = target.NewTracker(ctx, c.client, c.config.FetchInterval)
	c.pods = podset.NewIndex(ctx, c.config.Pods)
	c.readings = reading.NewHub(ctx, c.config.Store, c.client, c.config.FetchInterval)
	c.events = c.client.Recorder(ctx, c.yieldToScales)

	var workers sync.WaitGroup
	defer workers.Wait()
	defer c.stop()
	autoscalers, hpas := c.client.WatchAutoscalers(ctx, c.autoscalerChanged), c.watchHPAs(ctx)
	// Until both are listed, a target's owner is not known.
	for _, ready := range []<-chan struct{}{autoscalers.Synced, hpas.Synced} {
		select {
		case <-ready:
		case <-ctx.Done():
			return nil
		}
	}
	workers.Go(func() { work(c.evaluations, c.evaluate) })
	for range scaleWriters {
		workers.Go(func() { work(c.scales, c.writeScale) })
	}
	for range statusWriters {
		workers.Go(func() { work(c.statuses, c.writeStatus) })
	}
	c.followLeadership(ctx)
	return nil
}

func (c *Controller) stop() {
	for _, q := range []queue{c.evaluations, c.scales, c.statuses} {
		q.ShutDown()
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.leading = false
	for _, a := range c.autoscalers {
		a.forget()
	}
}

func work(q queue, handle func(*autoscaler)) {
	for {
		a, closed := q.Get()
		if closed {
			return
		}
		handle(a)
		q.Done(a)
	}
}

// yieldToScales keeps a lesser write back while scale writes wait, but not for ever.
func (c *Controller) yieldToScales() {
	const step, patience = 20 * time.Millisecond, time.Second
	for waited := time.Duration(0); waited < patience && c.ctx.Err() == nil; waited += step {
		if c.scales.Len() == 0 && c.scalesInFlight.Load() < scaleWriters/4 {
			return
		}
		time.Sleep(step)
	}
}

// alarm adds an Autoscaler to a queue at a set time.
type alarm struct{ timer *time.Timer }

func (t *alarm) set(q queue, a *autoscaler, after time.Duration) {
	if t.timer == nil {
		t.timer = time.AfterFunc(after, func() { q.Add(a) })
	} else {
		t.timer.Reset(after)
	}
}

func (t *alarm) stop() {
	if t.timer != nil {
		t.timer.Stop()
	}
}

// retry spaces out the attempts after a failure, from one second to fifteen.
type retry struct {
	err  error
	wait time.Duration
	at   time.Time
}

// failed reports whether this failure is the first of a run, and so worth a line in the log.
func (r *retry) failed(err error, now time.Time) (first bool) {
	first = r.err == nil
	r.err, r.wait = err, min(max(2*r.wait, time.Second), 15*time.Second)
	r.at = now.Add(r.wait)
	return first
}
