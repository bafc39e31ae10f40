package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/weir-autoscaler/weir/test/internal/cluster"
	"github.com/weir-autoscaler/weir/test/internal/faulty"
	"github.com/weir-autoscaler/weir/test/internal/weir"
)

// keyedQueue is SQS and STS in one. It has 3 messages for every access key but "denied",
// and gives the key "assumed" for any role.
type keyedQueue struct {
	*httptest.Server
	// keys has each access key that has signed a request.
	keys sync.Map
}

var accessKey = regexp.MustCompile(`Credential=([^/]+)`)

func startKeyedQueue(t *testing.T) *keyedQueue {
	q, queue := new(keyedQueue), faulty.StartHTTP(faulty.SQS)
	queue.Value.Store(3)
	q.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var key string
		if match := accessKey.FindStringSubmatch(r.Header.Get("Authorization")); match != nil {
			key = match[1]
		}
		q.keys.Store(key, true)
		switch action := r.PostFormValue("Action"); {
		case key == "denied":
			http.Error(w, `{"__type":"AccessDenied"}`, http.StatusForbidden)
		case action != "":
			fmt.Fprintf(w, `<%[1]sResponse><%[1]sResult><Credentials><AccessKeyId>assumed</AccessKeyId><SecretAccessKey>s</SecretAccessKey>
				<SessionToken>t</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></%[1]sResult></%[1]sResponse>`, action)
		default:
			queue.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(queue.Stop)
	t.Cleanup(q.Close)
	return q
}

func (q *keyedQueue) saw(key string) bool {
	_, seen := q.keys.Load(key)
	return seen
}

// These rules depend on Weir's flags. Every address here belongs to a server of this test.
func TestTenancyUnderTheOperatorsFlags(t *testing.T) {
	e := newPrivateEnv(t, cluster.Options{NoPods: true})
	listed, queue := e.in(t), startKeyedQueue(t)
	server := e.runWeir(weir.Options{GuardLoopback: true, Args: []string{"--shutdown-delay=0s"}})

	t.Run("by default no kind of source reaches loopback", func(t *testing.T) { e.in(t).loopbackIsRefused() })

	server.Stop()
	server.Args = append(server.Args, "--allow-networks=127.0.0.1/32", "--aws-identity-namespaces="+listed.ns,
		"--max-sources=5", "--max-sources-per-namespace=3")
	server.Env = append(server.Env, "AWS_ACCESS_KEY_ID=own", "AWS_SECRET_ACCESS_KEY=s", "AWS_ENDPOINT_URL="+queue.URL)
	require.NoError(t, server.Start(e.ctx))

	t.Run("an allow-list holds through a redirect", func(t *testing.T) { e.in(t).redirectIsRefused() })
	t.Run("a ServiceAccount must opt in", func(t *testing.T) { e.in(t).serviceAccountOptsIn(queue) })
	t.Run("Weir's AWS identity is not for other namespaces", func(t *testing.T) {
		e := e.in(t)
		e.apply(quickSource("direct", sqsLine(queue.URL, "")))
		e.apply(quickSource("role", sqsLine(queue.URL, "roleARN: 'arn:aws:iam::123456789012:role/jobs'")))
		e.waitSource("direct", false, "--aws-identity-namespaces")
		e.waitSource("role", false, "--aws-identity-namespaces")
		assert.False(t, queue.saw("own"))
	})

	// A listed namespace may use the identity, and may not have it sent to a server of its choice.
	elsewhere := startKeyedQueue(t)
	listed.apply(quickSource("direct", sqsLine(queue.URL, "")))
	listed.apply(quickSource("elsewhere", sqsLine(elsewhere.URL, "")))
	listed.waitSource("direct", true)
	listed.waitSource("elsewhere", false)
	assert.True(t, queue.saw("own"))
	assert.False(t, elsewhere.saw("own"))
	listed.vacate(e.ctx)

	t.Run("the newest sources wait past a limit", func(t *testing.T) { e.in(t).sourcesAreLimited() })
}

// untouchable is a server that fails the test if anything connects to it.
func (e *env) untouchable(ip string) *net.TCPAddr {
	listener, err := new(net.ListenConfig).Listen(e.ctx, "tcp", ip+":0")
	require.NoError(e.t, err)
	var dialled atomic.Bool
	go func() {
		if conn, err := listener.Accept(); err == nil {
			dialled.Store(true)
			conn.Close()
		}
	}()
	e.t.Cleanup(func() {
		listener.Close()
		assert.False(e.t, dialled.Load(), "Weir dialled %s", listener.Addr())
	})
	return listener.Addr().(*net.TCPAddr)
}

func (e *env) loopbackIsRefused() {
	address := e.untouchable("127.0.0.1")
	url := "http://" + address.String()
	e.apply(labelledSecret("login", "AWS_ACCESS_KEY_ID: id, AWS_SECRET_ACCESS_KEY: key"))
	require.NoError(e.t, e.loopbackPod("pods"))
	sources := map[string]string{
		"kafka":      kafkaLine([]string{address.String()}, "orders", ""),
		"sqs":        sqsLine(url, "secretName: login"),
		"sts":        sqsLine(url, "secretName: login, roleARN: 'arn:aws:iam::123456789012:role/jobs', stsEndpoint: '"+url+"'"),
		"pods":       podsLine("pods", address.Port),
		"prometheus": prometheusLine(url, "by_address", ""),
		"name":       prometheusLine(fmt.Sprint("http://localhost:", address.Port), "by_name", ""),
	}
	for name, spec := range sources {
		e.apply(quickSource(name, spec))
	}
	for name := range sources {
		e.waitSourceReason(name, "AddressForbidden", "--allow-networks")
	}
}

func (e *env) redirectIsRefused() {
	outside := "http://" + e.untouchable("127.0.0.2").String()
	redirect := httptest.NewServer(http.RedirectHandler(outside, http.StatusTemporaryRedirect))
	e.t.Cleanup(redirect.Close)
	e.apply(quickSource("inside", prometheusLine(e.faultyBackend(faulty.Prometheus, 1).URL, "inside", "")))
	e.apply(quickSource("outside", prometheusLine(outside, "outside", "")))
	e.apply(quickSource("redirected", prometheusLine(redirect.URL, "redirected", "")))
	e.waitSource("inside", true)
	e.waitSourceReason("outside", "AddressForbidden", "outside --allow-networks")
	e.waitSource("redirected", false)
}

func (e *env) serviceAccountOptsIn(queue *keyedQueue) {
	e.apply(`
apiVersion: v1
kind: ServiceAccount
metadata: {name: jobs, annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::123456789012:role/jobs"}}
`)
	e.apply(quickSource("jobs", sqsLine(queue.URL, "serviceAccountName: jobs")))
	e.waitSource("jobs", false, "ServiceAccount jobs")

	e.kubectl("create", "role", "weir", "--verb=get,create", "--resource=serviceaccounts,serviceaccounts/token", "--resource-name=jobs")
	e.kubectl("create", "rolebinding", "weir", "--role=weir", "--serviceaccount="+weir.Namespace+":weir")
	e.waitSource("jobs", false, "weir.io/source-identity")
	assert.False(e.t, queue.saw("assumed"))

	e.kubectl("label", "serviceaccount", "jobs", "weir.io/source-identity=true")
	e.waitSource("jobs", true)
	assert.True(e.t, queue.saw("assumed"))
}

func (e *env) sourcesAreLimited() {
	backend, other := e.faultyBackend(faulty.Prometheus, 1), e.in(e.t)
	// Sources of the same second are in order of namespace and name.
	if other.ns < e.ns {
		e, other = other, e
	}
	for _, tenant := range []*env{e, other} {
		for _, name := range []string{"a", "b", "c", "d"} {
			tenant.apply(quickSource(name, prometheusLine(backend.URL, name, "")))
		}
	}
	e.waitSourceReason("d", "LimitExceeded", "(--max-sources-per-namespace)")
	other.waitSourceReason("c", "LimitExceeded", "(--max-sources)")
	e.waitSource("c", true)
	other.waitSource("b", true)

	e.kubectl("delete", "metricsource", "a", "b")
	e.waitSource("d", true)
	other.waitSource("c", true)
}
