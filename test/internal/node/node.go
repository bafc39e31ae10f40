// Package node stands in for the scheduler and the kubelets. It gives every Pod a loopback address
// and marks it Ready, and runs a real process for each container that has the worker image.
package node

import (
	"context"
	"os"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/tools/cache"

	"github.com/weir-autoscaler/weir/test/internal/programs"
)

const (
	// WorkerImage makes a container run test/internal/worker with the container's args and env.
	// If the container lists ports, its Pod is Ready once the first is open.
	WorkerImage = "weir-test-worker"

	// StartupAnnotation holds a duration, such as "15s", for which a new Pod runs without being
	// Ready and without its worker.
	StartupAnnotation = "test.weir.io/startup"
	// ReadyAnnotation keeps a Pod unready for as long as it is "false".
	ReadyAnnotation = "test.weir.io/ready"
	// IgnoreAnnotation, if "true", leaves a Pod Pending and its status to whoever made it.
	IgnoreAnnotation = "test.weir.io/ignore"

	name = "local"
)

// Node runs the Pods of one cluster.
type Node struct {
	api       kubernetes.Interface
	worker    string
	logs      string
	addresses addresses

	cancel  context.CancelFunc
	factory informers.SharedInformerFactory
	running sync.WaitGroup
	pods    map[types.UID]*pod // Only the informer's handlers touch it, one at a time.
}

// Start runs Pods until Stop, with their workers' logs in the folder logs.
func Start(ctx context.Context, api kubernetes.Interface, logs string) (*Node, error) {
	worker, err := programs.Build(ctx, "test/internal/worker")
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(logs, 0o750); err != nil {
		return nil, err
	}
	n := &Node{api: api, worker: worker, logs: logs, pods: map[types.UID]*pod{}}
	ctx, n.cancel = context.WithCancel(context.WithoutCancel(ctx))
	n.factory = informers.NewSharedInformerFactory(api, 0)
	_, err = n.factory.Core().V1().Pods().Informer().AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc: func(object any) { n.changed(ctx, object.(*corev1.Pod)) },
		UpdateFunc: func(old, object any) {
			// After a gap in the watch, a Pod that was replaced under its name arrives as an update.
			if old.(*corev1.Pod).UID != object.(*corev1.Pod).UID {
				n.deleted(old)
			}
			n.changed(ctx, object.(*corev1.Pod))
		},
		DeleteFunc: n.deleted,
	})
	n.factory.Start(ctx.Done())
	return n, err
}

// Stop kills every worker.
func (n *Node) Stop() {
	n.cancel()
	n.factory.Shutdown()
	n.running.Wait()
}

func (n *Node) changed(ctx context.Context, object *corev1.Pod) {
	if object.Annotations[IgnoreAnnotation] == "true" {
		return
	}
	p, known := n.pods[object.UID]
	if !known {
		p = newPod(ctx, n, object)
		n.pods[object.UID] = p
		n.running.Go(func() { p.run(ctx) })
	}
	p.update(object)
}

func (n *Node) deleted(object any) {
	if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	uid := object.(*corev1.Pod).UID
	if p, known := n.pods[uid]; known {
		p.terminate()
		delete(n.pods, uid)
	}
}
