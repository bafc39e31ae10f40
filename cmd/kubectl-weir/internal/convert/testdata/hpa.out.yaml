apiVersion: weir.io/v1alpha1
kind: Autoscaler
metadata:
  annotations:
    owner: storefront
  name: web
  namespace: shop
spec:
  behavior:
    scaleUp:
      tolerance: 50m
  maxReplicas: 10
  metrics:
  - resource:
      name: cpu
      target:
        averageUtilization: 50
        type: Utilization
    type: Resource
  minReplicas: 2
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: web
---
apiVersion: weir.io/v1alpha1
kind: Autoscaler
metadata:
  name: api
  namespace: shop
spec:
  behavior:
    scaleDown:
      policies:
      - periodSeconds: 30
        type: Percent
        value: 10
      selectPolicy: Min
      stabilizationWindowSeconds: 60
  maxReplicas: 5
  metrics:
  - object:
      describedObject:
        apiVersion: v1
        kind: Service
        name: api
      metric:
        name: hits
      target:
        averageValue: "100"
        type: AverageValue
    type: Object
  - external:
      metric:
        name: age
      target:
        type: Value
        value: "30"
    type: External
  - resource:
      name: cpu
      target:
        averageUtilization: 70
        type: Utilization
    type: Resource
  scaleTargetRef:
    apiVersion: apps/v1
    kind: Deployment
    name: api
