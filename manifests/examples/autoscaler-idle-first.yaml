# Workers with long jobs: size the fleet by jobs in flight, and remove idle Pods first.
apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata:
  name: render
spec:
  pods:
    selector:
      matchLabels: {app: render}
    port: 8080
    metrics:
    - {name: jobs_in_flight, series: render_jobs_in_flight, window: 4s}
---
apiVersion: weir.io/v1alpha1
kind: Autoscaler
metadata:
  name: render
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: render}
  maxReplicas: 50
  metrics:
  - type: Pods
    pods:
      metric: {name: jobs_in_flight}
      target: {type: AverageValue, averageValue: 0.7}
  podDeletionCost:
    metric: {name: jobs_in_flight}
