# Serve three queries, one of each kind, and scale on the request rate.
apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata:
  name: checkout
spec:
  prometheus:
    url: http://prometheus.monitoring:9090
    metrics:
    - name: checkout_rps
      query: sum(rate(http_requests_total{app="checkout"}[1m]))
      semantics: Total
    - name: checkout_in_flight
      query: sum by (namespace, pod) (http_requests_in_flight{app="checkout"})
      semantics: PerPod
    - name: checkout_p95_seconds
      # With no requests the quantile is NaN. ">= 0" turns that into an empty result.
      query: histogram_quantile(0.95, sum by (le) (rate(http_request_duration_seconds_bucket{app="checkout"}[1m]))) >= 0
      semantics: Level
      emptyIsZero: true
---
apiVersion: weir.io/v1alpha1
kind: Autoscaler
metadata:
  name: checkout
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: checkout}
  minReplicas: 1
  maxReplicas: 20
  metrics:
  - type: External
    external:
      metric: {name: checkout_rps}
      target: {type: AverageValue, averageValue: "200"}
