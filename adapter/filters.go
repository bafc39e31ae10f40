package adapter

import (
	"context"
	"net/http"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/endpoints/handlers/responsewriters"
	"sigs.k8s.io/custom-metrics-apiserver/pkg/apiserver"
)

// refuseBadSelectors answers a malformed metric selector with 400. The
// framework answers 500, which blames the server.
func refuseBadSelectors(next http.Handler) http.Handler {
	const parameter = "metricLabelSelector"
	return http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
		if strings.Contains(req.URL.RawQuery, parameter) {
			if _, err := labels.Parse(req.URL.Query().Get(parameter)); err != nil {
				refusal := apierrors.NewBadRequest(parameter + ": " + err.Error())
				responsewriters.ErrorNegotiated(refusal, apiserver.Codecs, schema.GroupVersion{Version: "v1"}, w, req)
				return
			}
		}
		next.ServeHTTP(w, req)
	})
}

// shedConnections asks each client to reconnect once ctx has ended. kube-apiserver keeps one
// connection for good, and would otherwise still be using it when the shutdown delay runs out.
func shedConnections(ctx context.Context, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if ctx.Err() != nil {
			w.Header().Set("Connection", "close") // Over HTTP/2 this sends a GOAWAY.
		}
		next.ServeHTTP(w, r)
	})
}
