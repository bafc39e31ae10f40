# Size a Kafka consumer by demand: the arrival rate, plus what it takes to
# clear the backlog within drainWithin.
apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata:
  name: orders
spec:
  kafka:
    brokers: [kafka:9092]
    group: billing
    topics: [orders]
    offsetReset: earliest # as the consumers' auto.offset.reset
    drainWithin: 60s
---
apiVersion: weir.io/v1alpha1
kind: Autoscaler
metadata:
  name: billing
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: billing}
  minReplicas: 1
  maxReplicas: 24
  metrics:
  - type: External
    external:
      metric: {name: orders_demand}
      # The messages a second that one replica handles, less some headroom.
      target: {type: AverageValue, averageValue: "54"}
