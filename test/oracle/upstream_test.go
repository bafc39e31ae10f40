package oracle

import (
	"context"
	"errors"
	"maps"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/informers"
	"k8s.io/client-go/kubernetes/fake"
	scalefake "k8s.io/client-go/scale/fake"
	clienttesting "k8s.io/client-go/testing"
	"k8s.io/client-go/tools/cache"
	"k8s.io/kubernetes/pkg/controller/podautoscaler"
	"k8s.io/kubernetes/pkg/controller/podautoscaler/metrics"
)

const syncPeriod = 15 * time.Second

// upstream is the real HPA controller, with kube-controller-manager's defaults, on fake clients.
// It must live inside a synctest bubble, whose clock it reads.
type upstream struct {
	world      *world
	client     *fake.Clientset
	pods       cache.Indexer
	controller *podautoscaler.HorizontalController
	// syncs counts reads of the scale, and wrote is the count that the last sync tried to write.
	syncs int
	wrote *int32
}

func newUpstream(ctx context.Context, w *world) *upstream {
	u := &upstream{world: w, client: fake.NewSimpleClientset()}
	u.client.PrependReactor("*", "events", func(clienttesting.Action) (bool, runtime.Object, error) { return true, &corev1.Event{}, nil })
	scales := &scalefake.FakeScaleClient{}
	scales.AddReactor("get", "deployments", u.getScale)
	scales.AddReactor("update", "deployments", u.updateScale)
	mapper := meta.NewDefaultRESTMapper([]schema.GroupVersion{appsv1.SchemeGroupVersion})
	mapper.Add(appsv1.SchemeGroupVersion.WithKind("Deployment"), meta.RESTScopeNamespace)

	factory := informers.NewSharedInformerFactory(u.client, 0)
	u.controller = podautoscaler.NewHorizontalController(ctx, u.client.CoreV1(), scales, u.client.AutoscalingV2(), mapper, u,
		factory.Autoscaling().V2().HorizontalPodAutoscalers(), factory.Core().V1().Pods(),
		syncPeriod, 5*time.Minute, 0.1, 5*time.Minute, 30*time.Second)
	u.pods = factory.Core().V1().Pods().Informer().GetIndexer()
	factory.Start(ctx.Done())
	factory.WaitForCacheSync(ctx.Done())
	go u.controller.Run(ctx, 1)
	time.Sleep(time.Second)
	return u
}

// sync lets the controller reconcile once, at the given time, and returns the status that it left.
func (u *upstream) sync(t *testing.T, at time.Time, edited bool) autoscalingv2.HorizontalPodAutoscalerStatus {
	pods := make([]any, len(u.world.pods))
	for i, pod := range u.world.pods {
		pods[i] = pod
	}
	require.NoError(t, u.pods.Replace(pods, ""))
	hpas, before := u.client.AutoscalingV2().HorizontalPodAutoscalers(namespace), u.syncs
	u.wrote = nil
	var err error
	if before == 0 {
		_, err = hpas.Create(t.Context(), u.world.hpa(), metav1.CreateOptions{})
	} else if edited {
		hpa := u.get(t)
		hpa.Spec = u.world.hpa().Spec
		_, err = hpas.Update(t.Context(), hpa, metav1.UpdateOptions{})
	}
	require.NoError(t, err)
	time.Sleep(time.Until(at))
	synctest.Wait()
	require.Equal(t, before+1, u.syncs, "upstream must reconcile exactly once a step")
	return u.get(t).Status
}

func (u *upstream) get(t *testing.T) *autoscalingv2.HorizontalPodAutoscaler {
	hpa, err := u.client.AutoscalingV2().HorizontalPodAutoscalers(namespace).Get(t.Context(), "hpa", metav1.GetOptions{})
	require.NoError(t, err)
	return hpa
}

func (u *upstream) getScale(clienttesting.Action) (bool, runtime.Object, error) {
	if u.wrote == nil { // a refused write is followed by a second read
		u.syncs++
	}
	return true, &autoscalingv1.Scale{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "target"},
		Spec:       autoscalingv1.ScaleSpec{Replicas: u.world.replicas},
		Status:     autoscalingv1.ScaleStatus{Replicas: u.world.status, Selector: labels.FormatLabels(podLabels)},
	}, nil
}

func (u *upstream) updateScale(action clienttesting.Action) (bool, runtime.Object, error) {
	scale := action.(clienttesting.UpdateAction).GetObject().(*autoscalingv1.Scale)
	u.wrote = &scale.Spec.Replicas
	if u.world.refusesWrites {
		return true, nil, errors.New("the write was refused")
	}
	return true, scale, nil
}

func (u *upstream) GetResourceMetric(_ context.Context, name corev1.ResourceName, _ string, _ labels.Selector, container string) (metrics.PodMetricsInfo, time.Time, error) {
	return u.GetRawMetric(resourceKey(name, container), namespace, nil, nil)
}

func (u *upstream) GetRawMetric(name, _ string, _, _ labels.Selector) (metrics.PodMetricsInfo, time.Time, error) {
	s := u.world.samples[name]
	return maps.Clone(s.pods), time.Now(), s.err // the calculator changes the map
}

func (u *upstream) GetObjectMetric(name, _ string, _ *autoscalingv2.CrossVersionObjectReference, _ labels.Selector) (int64, time.Time, error) {
	s := u.world.samples[name]
	return s.values[0], time.Now(), s.err
}

func (u *upstream) GetExternalMetric(name, _ string, _ labels.Selector) ([]int64, time.Time, error) {
	s := u.world.samples[name]
	return s.values, time.Now(), s.err
}
