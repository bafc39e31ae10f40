package e2e

import (
	"maps"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
)

func TestReadsNeedAnIdentityAndARole(t *testing.T) {
	e := newEnv(t)
	neighbour := e.in(t)
	for _, tenant := range []*env{e, neighbour} {
		tenant.topic("orders", 1).watch()
		tenant.waitExternal("orders_lag", 0)
	}
	e.apply(`
apiVersion: v1
kind: ServiceAccount
metadata: {name: reader}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: reader}
rules: [{apiGroups: [external.metrics.k8s.io], resources: [orders_lag], verbs: [list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: reader}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
subjects: [{kind: ServiceAccount, name: reader}]
`)
	reader, err := e.cluster.Token(e.ctx, e.ns, "reader")
	require.NoError(t, err)
	roleless, err := e.cluster.Token(e.ctx, e.ns, "default")
	require.NoError(t, err)

	var (
		own     = e.externalPath("orders_lag", "")
		refused = []int{http.StatusUnauthorized, http.StatusForbidden} // Anonymous is an identity without a role.
		bearer  = func(token string) http.Header { return http.Header{"Authorization": {"Bearer " + token}} }
	)
	for server, url := range map[string]string{"the API server": e.cluster.Config.Host, "Weir's own port": e.weir.URL} {
		e.eventually(func(c *assert.CollectT) {
			assert.Equal(c, http.StatusOK, e.statusOf(c, url+own, bearer(reader)), "a reader, on %s", server)
		})
		for name, test := range map[string]struct {
			path   string
			header http.Header
			want   []int
		}{
			"no credentials":         {own, nil, refused},
			"a made-up token":        {own, bearer("made-up"), []int{http.StatusUnauthorized}},
			"a name without a proof": {own, http.Header{"X-Remote-User": {"admin"}, "X-Remote-Group": {"system:masters"}}, refused},
			"no role":                {own, bearer(roleless), []int{http.StatusForbidden}},
			"another namespace":      {neighbour.externalPath("orders_lag", ""), bearer(reader), []int{http.StatusForbidden}},
			"another metric":         {e.externalPath("orders_demand", ""), bearer(reader), []int{http.StatusForbidden}},
			"the other API":          {e.customPath("pods/*/in_flight"), bearer(reader), []int{http.StatusForbidden}},
		} {
			assert.Contains(t, test.want, e.statusOf(t, url+test.path, test.header), "%s, on %s", name, server)
		}
	}
}

// statusOf is the HTTP status of a GET that carries no credentials but those in header.
func (e *env) statusOf(t require.TestingT, url string, header http.Header) int {
	client, err := rest.HTTPClientFor(&rest.Config{TLSClientConfig: rest.TLSClientConfig{Insecure: true}})
	require.NoError(t, err)
	request, err := http.NewRequestWithContext(e.ctx, http.MethodGet, url, nil)
	require.NoError(t, err)
	maps.Copy(request.Header, header)
	response, err := client.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}
