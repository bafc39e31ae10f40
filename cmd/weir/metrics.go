package main

import (
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/component-base/metrics/legacyregistry"

	"github.com/weir-autoscaler/weir/internal/certs"
	"github.com/weir-autoscaler/weir/internal/version"
)

var own = promauto.With(legacyregistry.Registerer())

func exposeProcess(mayWrite func() bool) {
	own.NewGauge(prometheus.GaugeOpts{
		Name: "weir_build_info", Help: "Always 1; the label has Weir's version.",
		ConstLabels: prometheus.Labels{"version": version.String()},
	}).Set(1)
	own.NewGaugeFunc(prometheus.GaugeOpts{Name: "weir_leader", Help: "1 on the replica that writes."}, func() float64 {
		if mayWrite() {
			return 1
		}
		return 0
	})
}

func exposeCertificate(issuer *certs.Issuer) {
	own.NewGaugeFunc(prometheus.GaugeOpts{
		Name: "weir_certificate_expiry_timestamp_seconds", Help: "When the serving certificate that Weir issued expires.",
	}, func() float64 { return float64(issuer.Expires().Unix()) })
}
