apiVersion: v1
kind: ConfigMap
metadata: {name: adapter-config, namespace: monitoring}
data:
  config.yaml: |
    rules:
    - seriesQuery: '{__name__=~"^http_.*",namespace!="",pod!=""}'
      resources:
        overrides:
          namespace: {resource: namespace}
          pod: {resource: pod}
          ingress: {group: networking.k8s.io, resource: ingresses}
          node: {resource: node}
      name: {matches: "^(.*)_total$", as: "${1}_per_second"}
      metricsQuery: sum(rate(<<.Series>>{<<.LabelMatchers>>}[2m])) by (<<.GroupBy>>)
    - seriesQuery: 'busy_workers{kubernetes_pod!=""}'
      resources: {template: "kubernetes_<<.Resource>>"}
      metricsQuery: max(<<.Series>>{<<.LabelMatchers>>}) by (<<.GroupBy>>)
    - seriesQuery: '{__name__=~"^jvm_.*"}'
      resources: {template: "<<.Resource>>"}
      metricsQuery: sum(<<.Series>>{<<.LabelMatchers>>}) by (<<.GroupBy>>)
    externalRules:
    - seriesQuery: '{__name__="queue_depth",queue!=""}'
      resources: {namespaced: false}
      metricsQuery: sum(<<.Series>>{<<.LabelMatchers>>})
    resourceRules:
      window: 5m
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: prometheus-adapter, namespace: monitoring}
spec:
  template:
    spec:
      containers:
      - name: adapter
        args: ["--prometheus-url=http://prometheus.monitoring:9090/"]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: web, namespace: shop}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  maxReplicas: 10
  metrics:
  - type: Pods
    pods:
      metric: {name: http_requests_per_second}
      target: {type: AverageValue, averageValue: 500m}
  - type: Object
    object:
      describedObject: {apiVersion: networking.k8s.io/v1, kind: Ingress, name: main}
      metric: {name: http_requests_per_second}
      target: {type: AverageValue, averageValue: "200"}
  - type: External
    external:
      metric: {name: queue_depth, selector: {matchLabels: {queue: a}}}
      target: {type: AverageValue, averageValue: "30"}
  - type: External
    external:
      metric: {name: queue_depth, selector: {matchLabels: {queue: b}}}
      target: {type: AverageValue, averageValue: "60"}
