package kube

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

// Mirror is a running copy of one resource, in all namespaces.
type Mirror struct {
	cache.Store
	// Synced is closed once the first listing has been handled.
	Synced <-chan struct{}
}

// Watch mirrors a resource until ctx ends, keeping only what slim returns of each object.
// changed gets a nil before for an object that is new, and a nil after for one that is gone.
func Watch[Full runtime.Object, Slim any](ctx context.Context, c *Client, resource schema.GroupVersionResource,
	example Full, slim func(Full) *Slim, changed func(before, after *Slim),
) Mirror {
	request := func(options metav1.ListOptions) *rest.Request {
		return c.Get(resource.GroupVersion()).Resource(resource.Resource).
			SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion)
	}
	store, controller := cache.NewInformerWithOptions(cache.InformerOptions{
		ObjectType: example,
		ListerWatcher: &cache.ListWatch{
			ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
				return request(options).Do(ctx).Get()
			},
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				options.Watch = true
				return request(options).Watch(ctx)
			},
		},
		Transform: func(object any) (any, error) {
			if full, ok := object.(Full); ok {
				return slim(full), nil
			}
			return object, nil
		},
		Handler: Handler(changed),
	})
	go controller.RunWithContext(ctx)
	return Mirror{Store: store, Synced: controller.HasSyncedChecker().Done()}
}

// Handler turns an informer's three kinds of event into calls of changed.
func Handler[T any](changed func(before, after *T)) cache.ResourceEventHandler {
	typed := func(object any) *T {
		if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok {
			object = tombstone.Obj
		}
		t, _ := object.(*T)
		return t
	}
	return cache.ResourceEventHandlerFuncs{
		AddFunc:    func(object any) { changed(nil, typed(object)) },
		UpdateFunc: func(before, after any) { changed(typed(before), typed(after)) },
		DeleteFunc: func(object any) {
			if before := typed(object); before != nil {
				changed(before, nil)
			}
		},
	}
}

// Identity returns the part of an object's metadata that a mirror needs to keep.
func Identity(meta *metav1.ObjectMeta) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Namespace: meta.Namespace, Name: meta.Name, UID: meta.UID, ResourceVersion: meta.ResourceVersion,
		Generation: meta.Generation, CreationTimestamp: meta.CreationTimestamp,
	}
}
