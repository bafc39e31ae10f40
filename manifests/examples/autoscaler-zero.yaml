# A Kafka consumer that stops when idle. orders_lag comes from a MetricSource called orders.
apiVersion: weir.io/v1alpha1
kind: Autoscaler
metadata:
  name: billing
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: billing}
  minReplicas: 0
  maxReplicas: 24
  metrics:
  - type: External
    external:
      metric: {name: orders_lag}
      target: {type: AverageValue, averageValue: 300}
  behavior:
    scaleUp:
      # The default would allow 4 Pods in the first step.
      policies:
      - {type: Pods, value: 24, periodSeconds: 15}
  scaleToZero:
    cooldown: 2m
  # Run at least 6 while Kafka cannot be read.
  fallback: {after: 2m, minReplicas: 6}
  # Keep a kubectl scale for half an hour.
  manualScale: {holdFor: 30m}
