package e2e

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	scalerapi "github.com/weir-autoscaler/weir/scaler/api/v1alpha1"
	"github.com/weir-autoscaler/weir/test/internal/faulty"
	"github.com/weir-autoscaler/weir/test/internal/process"
	"github.com/weir-autoscaler/weir/test/internal/weir"
)

// With this much, a clean stop must still be quicker than waiting out the lease.
var failoverSlack = flag.Duration("failover-slack", 7*time.Second, "how much longer than promised a fail-over may take, on a busy machine")

func TestFaultsOfTheLeader(t *testing.T) {
	// The certificate is replaced while the first steps run.
	w := startWeirPair(t, "tls.lifetime=60s").startFleet(2, 1).watch()
	w.step("no read fails in a rolling restart and a rotation", w.restartAndRotate)
	// The replicas are new, and so their reads are not yet watched.
	w = w.watch()
	limitsHold := w.startLimitedWorkloads()

	w.step("a clean stop", func() {
		w.failOver(3*time.Second, func(leader *weir.Server) { go leader.Stop() })
		limitsHold()
	})
	w.step("kill -9", func() {
		w.failOver(20*time.Second, (*weir.Server).Kill)
		limitsHold()
	})
	w.step("a frozen leader writes nothing on waking", func() {
		w.freezeLeader()
		limitsHold()
	})
	w.ebb()
}

func (w *fleetWatch) failOver(promised time.Duration, end func(leader *weir.Server)) {
	leader, _ := w.roles()
	m, started := w.members[0], time.Now()
	end(leader)
	w.eventually(func(c *assert.CollectT) {
		if leader.Running() {
			assert.Zero(c, w.gauges(c, leader)["weir_leader"])
		}
	})
	w.raise(m)
	w.waitReplicas(m.name, m.load())
	took := time.Since(started)
	w.t.Logf("the other replica scaled after %s", took.Round(100*time.Millisecond))
	assert.Less(w.t, took, promised+*failoverSlack)
	w.restart(leader)
	w.settle()
}

// startLimitedWorkloads makes one workload that only a window keeps from shrinking, and one that
// only a policy keeps from growing. The function that it returns checks both.
func (w *fleetWatch) startLimitedWorkloads() func() {
	backend := w.faultyBackend(faulty.Prometheus, 50)
	w.apply(quickSource("limited", prometheusLine(backend.URL, "limited", "")))
	for name, behavior := range map[string]string{
		"stabilised":   "scaleDown: {stabilizationWindowSeconds: 1800}",
		"rate-limited": "scaleUp: {policies: [{type: Pods, value: 1, periodSeconds: 1800}]}",
	} {
		w.deploy(name, 1)
		w.applyf(`%s
metadata: {name: %s}
spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: %[2]s}, maxReplicas: 9, metrics: [%s], behavior: {%s}}
`, weirAutoscaler, name, externalAverage("limited", 10), behavior)
	}
	w.waitReplicas("stabilised", 5)
	w.eventually(func(c *assert.CollectT) {
		var autoscaler scalerapi.Autoscaler
		w.read(c, "rate-limited", &autoscaler)
		assert.NotEmpty(c, autoscaler.Status.Decisions)
	})
	backend.Value.Store(30)
	w.waitExternal("limited", 30)
	return func() {
		w.keepsReplicas("rate-limited", 2, time.Second)
		assert.Equal(w.t, 5, w.replicas(w.t, "stabilised"))
	}
}

func (w *fleetWatch) freezeLeader() {
	old, successor := w.roles()
	old.Pause()
	w.eventually(func(c *assert.CollectT) { assert.EqualValues(c, 1, w.gauges(c, successor)["weir_leader"]) })

	// With the successor frozen too, well within its lease, any write is the old leader's.
	successor.Pause()
	defer successor.Resume()
	w.raise(w.members...)
	time.Sleep(time.Second) // For a write that the successor had sent.
	before := w.resourceVersions()
	old.Resume()
	w.throughout(3*time.Second, func() { assert.Equal(w.t, before, w.resourceVersions()) })

	successor.Resume()
	w.settle()
}

// resourceVersions covers every kind that Weir writes in the test's namespace.
func (w *fleetWatch) resourceVersions() map[string]string {
	versions := map[string]string{}
	for kind, apiVersion := range map[string]string{
		"Deployment": "apps/v1", "Autoscaler": "weir.io/v1alpha1", "MetricSource": "weir.io/v1alpha1", "Event": "v1",
	} {
		list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: apiVersion, Kind: kind + "List"}}
		require.NoError(w.t, w.cluster.Client.List(w.ctx, list, client.InNamespace(w.ns)))
		for _, item := range list.Items {
			versions[kind+"/"+item.Name] = item.ResourceVersion
		}
	}
	return versions
}

func (w *fleetWatch) restartAndRotate() {
	// A long maxAge, so that a read fails only if serving does.
	backend := w.faultyBackend(faulty.Prometheus, 7)
	w.apply(quickSource("steady", "maxAge: 5m", prometheusLine(backend.URL, "steady", "")))
	path := w.externalPath("steady", "")
	serves := func(server *weir.Server) {
		w.eventually(func(c *assert.CollectT) {
			_, err := w.getFrom(server, path)
			assert.NoError(c, err)
		})
	}
	old, firstCA := w.servers(), w.caBundle(w.t, externalAPIService)
	serves(old[0])
	serves(old[1])

	t, reads := w.t, 0
	// Reads are not retried, as client-go's otherwise are.
	stop := repeat(10*time.Millisecond, func() {
		reads++
		_, err := w.cluster.Get(w.ctx, path)
		assert.NoError(t, err, "a read through kube-apiserver at %s", time.Now().Format("15:04:05.000"))
	})
	defer stop()
	for _, server := range old {
		serves(w.add()) // As minReadySeconds does.
		w.retire(server)
	}

	// kube-apiserver keeps its connection, so each replica is also asked for a new handshake.
	require.NoError(t, process.Until(w.ctx, time.Minute+*waitLimit, func(context.Context) error {
		bundle := w.caBundle(t, externalAPIService)
		for _, server := range w.servers() {
			require.NoError(t, w.handshake(server, bundle))
		}
		if bytes.Contains(bundle, firstCA) {
			return errors.New("the first CA is still trusted")
		}
		return nil
	}))
	time.Sleep(time.Second)
	stop()
	t.Logf("made %d reads", reads)
	w.kubectl("delete", "metricsource", "steady")
	w.settle()
}

// handshake verifies a replica as kube-apiserver does.
func (e *env) handshake(server *weir.Server, bundle []byte) error {
	dialer := tls.Dialer{Config: weirTLS(bundle)}
	conn, err := dialer.DialContext(e.ctx, "tcp", process.Address(server.Port))
	if err != nil {
		return fmt.Errorf("verifying Weir's certificate: %w", err)
	}
	return conn.Close()
}

func weirTLS(bundle []byte) *tls.Config {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(bundle)
	return &tls.Config{RootCAs: roots, ServerName: "weir." + weir.Namespace + ".svc"}
}
