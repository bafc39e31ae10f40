apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata: {name: orders}
spec:
  kafka:
    brokers: [BROKER]
    group: billing
    topics: [orders]
    offsetReset: earliest
    drainWithin: 10s
---
apiVersion: weir.io/v1alpha1
kind: Autoscaler
metadata: {name: billing}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: billing}
  minReplicas: 1
  maxReplicas: 12
  metrics:
  # Messages a second: those arriving, plus the backlog spread over drainWithin.
  - type: External
    external: {metric: {name: orders_demand}, target: {type: AverageValue, averageValue: "100"}}
  # Quicker than the defaults, so that a whole cycle takes about a minute.
  behavior:
    scaleUp: {policies: [{type: Pods, value: 12, periodSeconds: 1}]}
    scaleDown: {stabilizationWindowSeconds: 5}
