// Package reading gathers an Autoscaler's metrics from memory. Weir's own series come from the
// store; CPU, memory and other names are fetched from the cluster's metrics APIs in the background.
package reading

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/weir-autoscaler/weir/scaler/internal/kube"
	"github.com/weir-autoscaler/weir/scaler/internal/poll"
	"github.com/weir-autoscaler/weir/sources/series"
)

// Hub opens readers, and tells each of new samples.
type Hub struct {
	ctx      context.Context
	store    *series.Store
	client   *kube.Client
	interval time.Duration
	lanes    map[string]poll.Lanes

	mu      sync.RWMutex
	readers map[series.Key][]*Reader
}

// NewHub returns a hub that fetches at interval until ctx ends.
func NewHub(ctx context.Context, store *series.Store, client *kube.Client, interval time.Duration) *Hub {
	h := &Hub{
		ctx: ctx, store: store, client: client, interval: interval, readers: map[series.Key][]*Reader{},
		lanes: map[string]poll.Lanes{resourceAPI: poll.NewLanes(), customAPI: poll.NewLanes(), externalAPI: poll.NewLanes()},
	}
	store.Subscribe(h.sampled)
	return h
}

func (h *Hub) sampled(key series.Key) {
	h.mu.RLock()
	defer h.mu.RUnlock()
	for _, r := range h.readers[key] {
		r.changed()
	}
}

func (h *Hub) subscribe(key series.Key, r *Reader) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.readers[key] = append(h.readers[key], r)
}

func (h *Hub) unsubscribe(key series.Key, r *Reader) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.readers[key] = slices.DeleteFunc(h.readers[key], func(other *Reader) bool { return other == r })
	if len(h.readers[key]) == 0 {
		delete(h.readers, key)
	}
}
