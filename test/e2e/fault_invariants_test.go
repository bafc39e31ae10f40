package e2e

import (
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	custommetrics "k8s.io/metrics/pkg/apis/custom_metrics/v1beta2"

	"github.com/weir-autoscaler/weir/test/internal/weir"
)

const (
	// oldestValue is maxAge, with time for a reply that was under way when its backend failed.
	oldestValue = fleetMaxAge + time.Second
	// A leak of one for each failed poll would be in the hundreds.
	spareGoroutines, spareFiles = 40, 15
)

// fleetWatch checks, for as long as the test runs, what must hold through every fault.
type fleetWatch struct {
	*faultFleet
	violations chan string
	// ebbing is set while the load is falling. At any other time, a count that falls is wrong.
	ebbing atomic.Bool
	// These show that the checks have had something to judge.
	values, overdueReads atomic.Int64

	// What a replica used before any fault.
	goroutines, files float64

	mu   sync.Mutex
	seen map[string]appsv1.Deployment
}

func (f *faultFleet) watch() *fleetWatch {
	w := &fleetWatch{faultFleet: f, violations: make(chan string, 20), seen: map[string]appsv1.Deployment{}}
	w.checkCounts()
	f.t.Cleanup(repeat(500*time.Millisecond, w.checkCounts))
	for _, server := range f.servers() {
		gauges := f.gauges(f.t, server)
		w.goroutines, w.files = max(w.goroutines, gauges["go_goroutines"]), max(w.files, gauges["process_open_fds"])

		turn := 0
		f.t.Cleanup(repeat(200*time.Millisecond, func() {
			turn++
			for _, m := range append(f.firsts(), f.members[turn*7%len(f.members)]) {
				w.checkRead(server, m)
			}
		}))
	}
	require.Positive(f.t, w.goroutines*w.files, "Weir reports its goroutines and open files")
	return w
}

func (w *fleetWatch) violated(format string, args ...any) {
	select {
	case w.violations <- time.Now().Format("15:04:05.000 ") + fmt.Sprintf(format, args...):
	default:
	}
}

// checkCounts compares each Deployment with how it last saw it. A watch would have gaps after a
// restart of kube-apiserver, whereas the generation shows a fall even if it has been made good.
func (w *fleetWatch) checkCounts() {
	w.mu.Lock()
	defer w.mu.Unlock()
	list, err := w.cluster.Clientset.AppsV1().Deployments(w.ns).List(w.ctx, metav1.ListOptions{})
	if err != nil {
		return
	}
	for _, deployment := range list.Items {
		old, known := w.seen[deployment.Name]
		w.seen[deployment.Name] = deployment
		i := slices.IndexFunc(w.members, func(m *fleetMember) bool { return m.name == deployment.Name })
		if !known || i < 0 {
			continue
		}
		from, to, writes := int(*old.Spec.Replicas), int(*deployment.Spec.Replicas), int(deployment.Generation-old.Generation)
		switch load := w.members[i].load(); {
		case to < from && w.ebbing.Load() && to >= fleetBase:
		case writes > to-from, to > from && to > load:
			w.violated("%s went from %d to %d replicas in %d writes, with work for %d", deployment.Name, from, to, writes, load)
		}
	}
}

// checkRead allows any read to fail, and judges a value by the test's own record of the backend.
func (w *fleetWatch) checkRead(server *weir.Server, m *fleetMember) {
	asked, downSince := time.Now(), m.down()
	body, err := w.getFrom(server, m.path)
	overdue := !downSince.IsZero() && m.down().Equal(downSince) && asked.Sub(downSince) > oldestValue
	if overdue {
		w.overdueReads.Add(1)
	}
	if err != nil {
		return
	}
	w.values.Add(1)
	var list custommetrics.MetricValueList
	if err := json.Unmarshal(body, &list); err != nil || len(list.Items) != 1 {
		w.violated("%s was served as %s", m.name, body)
		return
	}
	item := list.Items[0]
	low, high := m.loadSince(asked.Add(-oldestValue))
	switch value := int(item.Value.Value()); {
	case overdue:
		w.violated("%s was served %s after its backend failed", m.name, asked.Sub(downSince))
	case asked.Sub(item.Timestamp.Time) > fleetMaxAge+time.Second: // Timestamps are in whole seconds.
		w.violated("%s was served with a timestamp %s old", m.name, asked.Sub(item.Timestamp.Time))
	case value < low*fleetUnit || value > high*fleetUnit:
		w.violated("%s was served as %d, and its load was %d to %d", m.name, value, low*fleetUnit, high*fleetUnit)
	}
}

// settle waits for the fleet to recover and for Weir to give back what it took, and reports any violation.
func (w *fleetWatch) settle() {
	w.t.Helper()
	defer func() {
		for len(w.violations) > 0 {
			w.t.Error(<-w.violations)
		}
	}()
	w.converge()
	w.checkCounts()
	for _, server := range w.servers() {
		w.eventually(func(c *assert.CollectT) {
			gauges := w.gauges(c, server)
			assert.LessOrEqual(c, gauges["go_goroutines"], w.goroutines+spareGoroutines, "goroutines")
			assert.LessOrEqual(c, gauges["process_open_fds"], w.files+spareFiles, "open files and connections")
		})
	}
}

// ebb takes the added load away. The counts must follow, which shows that they were free to fall.
func (w *fleetWatch) ebb() {
	w.t.Helper()
	raised := slices.DeleteFunc(slices.Clone(w.members), func(m *fleetMember) bool { return m.load() == fleetBase })
	require.NotEmpty(w.t, raised)
	// The last steps up must be judged by the load that called for them.
	w.checkCounts()
	w.ebbing.Store(true)
	w.each(raised, func(m *fleetMember) error { return w.setLoad(m, fleetBase) })
	w.settle()
	w.ebbing.Store(false)
	assert.Positive(w.t, w.values.Load(), "values checked")
}
