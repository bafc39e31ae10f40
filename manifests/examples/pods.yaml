# Scale a web server on its requests in flight and its request rate, read from
# its own metrics page.
apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata:
  name: web
spec:
  pods:
    selector: {matchLabels: {app: web}}
    port: 8080
    metrics:
    - name: in_flight
      series: http_requests_in_flight
    - name: requests_per_second
      series: 'http_requests_total{code!~"5.."}'
      type: Rate
      window: 30s
      by: [handler]
      emptyIsZero: true # the counter appears with the first request
---
apiVersion: weir.io/v1alpha1
kind: Autoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 1
  maxReplicas: 20
  metrics:
  - type: Pods
    pods:
      metric: {name: in_flight}
      target: {type: AverageValue, averageValue: "8"}
  - type: Pods
    pods:
      metric: {name: requests_per_second}
      target: {type: AverageValue, averageValue: "200"}
