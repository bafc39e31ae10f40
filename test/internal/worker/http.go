package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"net"
	"net/http"
	"os"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// serveHTTP answers on the Pod's address. /metrics has http_requests_in_flight,
// http_requests_total{handler,code} and the histogram http_request_duration_seconds. Every other
// path is work, with the path as its handler label: /work?hold=2s&code=500.
func serveHTTP(flags *flag.FlagSet) func(context.Context) error {
	port := flags.String("port", "8080", "port to listen on")
	return func(ctx context.Context) error {
		mux := http.NewServeMux()
		mux.Handle("/", instrumentedWork())
		mux.Handle("/metrics", promhttp.HandlerFor(prometheus.DefaultGatherer, promhttp.HandlerOpts{EnableOpenMetrics: true}))
		server := &http.Server{
			Addr:              net.JoinHostPort(cmp.Or(os.Getenv("POD_IP"), "127.0.0.1"), *port),
			Handler:           mux,
			ReadHeaderTimeout: time.Minute,
		}
		context.AfterFunc(ctx, func() { server.Close() })
		if err := server.ListenAndServe(); !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	}
}

func instrumentedWork() http.Handler {
	inFlight := promauto.NewGauge(prometheus.GaugeOpts{Name: "http_requests_in_flight", Help: "Requests being served."})
	duration := promauto.NewHistogram(prometheus.HistogramOpts{Name: "http_request_duration_seconds", Help: "Time to serve a request."})
	total := promauto.NewCounterVec(prometheus.CounterOpts{Name: "http_requests_total", Help: "Requests served."}, []string{"handler", "code"})
	total.WithLabelValues("/work", "200") // An idle Pod then reads 0, not unknown.

	return promhttp.InstrumentHandlerInFlight(inFlight, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		defer prometheus.NewTimer(duration).ObserveDuration()
		code := work(r)
		w.WriteHeader(code)
		total.WithLabelValues(r.URL.Path, strconv.Itoa(code)).Inc()
	}))
}

func work(r *http.Request) (code int) {
	hold, errHold := time.ParseDuration(cmp.Or(r.FormValue("hold"), "0s"))
	code, errCode := strconv.Atoi(cmp.Or(r.FormValue("code"), "200"))
	if errHold != nil || errCode != nil {
		return http.StatusBadRequest
	}
	sleep(r.Context(), hold)
	return code
}
