// Package shared lets sources with equal keys use one value, for as long as
// any of them runs.
package shared

import (
	"context"
	"sync"
)

// Values holds one value for each key in use. The zero Values is ready.
type Values[K comparable, V any] struct {
	mu      sync.Mutex
	entries map[K]*entry[V]
}

type entry[V any] struct {
	value V
	users int
	end   context.CancelFunc
}

// Use returns the value of a key, and holds it until ctx ends. If there is
// none, create makes it, with a context that ends after its last user's.
func (v *Values[K, V]) Use(ctx context.Context, key K, create func(context.Context) V) V {
	v.mu.Lock()
	defer v.mu.Unlock()
	e := v.entries[key]
	if e == nil {
		life, end := context.WithCancel(context.WithoutCancel(ctx))
		e = &entry[V]{value: create(life), end: end}
		if v.entries == nil {
			v.entries = map[K]*entry[V]{}
		}
		v.entries[key] = e
	}
	e.users++
	context.AfterFunc(ctx, func() {
		v.mu.Lock()
		defer v.mu.Unlock()
		if e.users--; e.users == 0 {
			delete(v.entries, key)
			e.end()
		}
	})
	return e.value
}
