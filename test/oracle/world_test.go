package oracle

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	hpadefaults "k8s.io/kubernetes/pkg/apis/autoscaling/v2"
	"k8s.io/utils/ptr"
)

const namespace = "test"

var podLabels = map[string]string{"app": "target"}

// world is a random cluster that both controllers look at.
type world struct {
	dice
	spec             autoscalingv2.HorizontalPodAutoscalerSpec
	replicas, status int32
	pods             []*corev1.Pod
	samples          map[string]*sample
	// refusesWrites makes this step's write of the count fail.
	refusesWrites bool
	// ownZero says that the last write of the count was the autoscaler's, and was zero.
	ownZero bool

	// trouble scales the odds of faults, so that some histories are calm and some are not.
	trouble float64
	// odd allows what only a departure handles. Few histories have it, as a departure ends one.
	odd      bool
	sidecar  bool
	podLevel bool
	podCount int
}

func newWorld(seed uint64) *world {
	d := dice{rand.New(rand.NewPCG(seed, 0))}
	w := &world{
		dice: d, spec: d.spec(), samples: map[string]*sample{},
		trouble: pick(d, 0, 0.3, 1, 2), odd: d.chance(0.25), sidecar: d.chance(0.6), podLevel: d.chance(0.1),
	}
	if w.replicas = d.between(1, w.spec.MaxReplicas+2); w.odd && d.chance(0.1) {
		w.replicas = 0
	}
	return w
}

// hpa is the spec as the API server would store it.
func (w *world) hpa() *autoscalingv2.HorizontalPodAutoscaler {
	hpa := &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "hpa"}, Spec: *w.spec.DeepCopy()}
	hpadefaults.SetDefaults_HorizontalPodAutoscaler(hpa)
	return hpa
}

func (w *world) mishap(p float64) bool { return w.chance(p * w.trouble) }

// advance makes the changes up to the next sync, and reports whether the spec was among them.
func (w *world) advance(now time.Time) (edited bool) {
	if edited = w.chance(0.02); edited {
		w.edit(&w.spec)
	}
	if w.chance(0.02) || (w.replicas == 0 && !w.ownZero && w.chance(0.3)) {
		if to := w.between(0, w.spec.MaxReplicas+3); to != w.replicas {
			w.replicas, w.ownZero = to, false
		}
	}
	w.refusesWrites = w.mishap(0.02)
	w.movePods(now)
	for _, m := range w.hpa().Spec.Metrics {
		w.resample(m, now)
	}
	return edited
}

func (w *world) movePods(now time.Time) {
	w.pods = slices.DeleteFunc(w.pods, func(p *corev1.Pod) bool { return gone(p) && w.chance(0.7) })
	want := w.replicas
	if w.odd && w.chance(0.1) {
		want = max(0, want+w.between(-3, 2)) // a quota, or a rollout's surge
	}
	w.status = 0
	for i, pod := range w.pods {
		pod = pod.DeepCopy()
		switch w.pods[i] = pod; {
		case gone(pod):
		case w.status >= want || w.mishap(0.01):
			pod.DeletionTimestamp = &metav1.Time{Time: now}
		case w.mishap(0.005):
			pod.Status.Phase = corev1.PodFailed
		default:
			w.age(pod, now)
			w.status++
		}
	}
	for ; w.status < want; w.status++ {
		w.pods = append(w.pods, w.newPod(now))
	}
}

func gone(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodFailed
}

func (w *world) newPod(now time.Time) *corev1.Pod {
	w.podCount++
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: fmt.Sprint("pod", w.podCount), Labels: podLabels},
		Spec: corev1.PodSpec{
			Containers:     []corev1.Container{w.container("app")},
			InitContainers: []corev1.Container{{Name: "migrate"}},
		},
		Status: corev1.PodStatus{Phase: corev1.PodPending},
	}
	if proxy := w.container("proxy"); w.sidecar {
		proxy.RestartPolicy = ptr.To(corev1.ContainerRestartPolicyAlways)
		pod.Spec.InitContainers = append(pod.Spec.InitContainers, proxy)
	} else if !w.mishap(0.005) {
		pod.Spec.Containers = append(pod.Spec.Containers, proxy)
	}
	if w.podLevel {
		pod.Spec.Resources = &corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("2")}}
	}
	w.age(pod, now)
	return pod
}

func (w *world) container(name string) corev1.Container {
	requests := corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(pick[int64](w.dice, 500, 500, 500, 333), resource.DecimalSI),
		corev1.ResourceMemory: resource.MustParse("128Mi"),
	}
	if w.mishap(0.003) {
		delete(requests, corev1.ResourceCPU)
	}
	return corev1.Container{Name: name, Resources: corev1.ResourceRequirements{Requests: requests}}
}

// usualRequest is what most containers request of a resource, in thousandths.
func usualRequest(key string) float64 {
	if strings.HasPrefix(key, string(corev1.ResourceCPU)) {
		return 500
	}
	return 128 << 20 * 1000
}

// age starts a Pod or changes its readiness, at times that fall on the CPU rules' limits too.
func (w *world) age(pod *corev1.Pod, now time.Time) {
	ago := func(seconds ...int) metav1.Time {
		return metav1.NewTime(now.Add(-time.Duration(pick(w.dice, seconds...)) * time.Second))
	}
	ready := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue}
	if w.mishap(0.1) {
		ready.Status = pick(w.dice, corev1.ConditionFalse, corev1.ConditionFalse, corev1.ConditionUnknown)
	}
	switch {
	case pod.Status.Phase == corev1.PodPending && !w.mishap(0.2):
		started := ago(0, 10, 45, 285, 900)
		ready.LastTransitionTime = metav1.NewTime(started.Add(time.Duration(pick(w.dice, 0, 5, 29, 30, 45)) * time.Second))
		pod.Status = corev1.PodStatus{Phase: corev1.PodRunning, StartTime: &started, Conditions: []corev1.PodCondition{ready}}
		if w.mishap(0.01) {
			pod.Status.Conditions = nil
		} else if w.mishap(0.01) {
			pod.Status.StartTime = nil
		}
	case pod.Status.Phase == corev1.PodRunning && w.mishap(0.002):
		pod.Status.Phase = corev1.PodSucceeded
	case pod.Status.Phase == corev1.PodRunning && w.mishap(0.1):
		ready.LastTransitionTime = ago(0, 7, 15)
		pod.Status.Conditions = []corev1.PodCondition{ready}
	}
}
