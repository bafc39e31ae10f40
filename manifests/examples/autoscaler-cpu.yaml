# An HPA with two lines changed: apiVersion and kind. It needs metrics-server and no MetricSource.
apiVersion: weir.io/v1alpha1
kind: Autoscaler
metadata:
  name: web
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  minReplicas: 2
  maxReplicas: 20
  metrics:
  - type: Resource
    resource:
      name: cpu
      target: {type: Utilization, averageUtilization: 60}
  behavior:
    scaleUp:
      tolerance: 0.05
    scaleDown:
      policies:
      - {type: Pods, value: 2, periodSeconds: 60}
