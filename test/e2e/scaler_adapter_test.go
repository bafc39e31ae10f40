package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"path"
	"strings"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// otherAdapter stands in for metrics-server and for another vendor's adapter. A test sets the items of each list.
type otherAdapter struct{ items sync.Map }

func (e *env) startOtherAdapter() *otherAdapter {
	a, mux := &otherAdapter{}, http.NewServeMux()
	mux.HandleFunc("/apis/{group}/{version}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"apiVersion":"v1","kind":"APIResourceList","groupVersion":"%s/%s","resources":[{"name":"other","kind":"Other"}]}`,
			r.PathValue("group"), r.PathValue("version"))
	})
	mux.HandleFunc("/apis/{group}/{version}/namespaces/{rest...}", func(w http.ResponseWriter, r *http.Request) {
		if path.Base(r.URL.Path) == "hangs" {
			<-r.Context().Done()
		} else if items, ok := a.items.Load(r.PathValue("rest")); ok {
			fmt.Fprintf(w, `{"items":[%s]}`, items)
		} else {
			http.NotFound(w, r)
		}
	})
	server := httptest.NewTLSServer(mux)
	e.t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	require.NoError(e.t, e.cluster.Route(e.ctx, server.Listener.Addr().(*net.TCPAddr).Port,
		schema.GroupVersion{Group: "metrics.k8s.io", Version: "v1beta1"},
		schema.GroupVersion{Group: "custom.metrics.k8s.io", Version: "v1beta2"},
		schema.GroupVersion{Group: "external.metrics.k8s.io", Version: "v1beta1"}))
	return a
}

// set gives one value at a path below the namespace: an external metric's name, or "services/web/hits".
func (a *otherAdapter) set(e *env, rest string, value int) {
	a.items.Store(e.ns+"/"+rest, fmt.Sprintf(`{"value":"%d"}`, value))
}

// setPods gives each of the Pods the same value of a custom metric.
func (a *otherAdapter) setPods(e *env, metric string, value int, pods []corev1.Pod) {
	a.setEach(e.ns+"/pods/*/"+metric, pods, fmt.Sprintf(`{"describedObject":{"name":"POD"},"value":"%d"}`, value))
}

// setUsage gives each of the Pods the same use, measured after it became ready.
func (a *otherAdapter) setUsage(e *env, cpu, memory string, pods []corev1.Pod) {
	a.setEach(e.ns+"/pods", pods, fmt.Sprintf(
		`{"metadata":{"name":"POD"},"timestamp":%q,"window":"0s","containers":[{"name":"main","usage":{"cpu":%q,"memory":%q}}]}`,
		time.Now().Format(time.RFC3339), cpu, memory))
}

func (a *otherAdapter) setEach(key string, pods []corev1.Pod, item string) {
	var items []string
	for _, pod := range pods {
		items = append(items, strings.Replace(item, "POD", pod.Name, 1))
	}
	a.items.Store(key, strings.Join(items, ","))
}
