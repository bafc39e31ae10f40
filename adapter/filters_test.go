package adapter

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClientsAreAskedToReconnectOnlyWhileDraining(t *testing.T) {
	ctx, drain := context.WithCancel(t.Context())
	handler := shedConnections(ctx, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusAccepted) }))
	connection := func() string {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil))
		assert.Equal(t, http.StatusAccepted, response.Code)
		return response.Header().Get("Connection")
	}
	assert.Empty(t, connection())
	drain()
	assert.Equal(t, "close", connection())
}
