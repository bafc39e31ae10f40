apiVersion: v1
kind: List
items:
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: web
    namespace: shop
    uid: 0b1f0e6e-5d0c-4c53-9c0b-3a3c1f7a9d11
    creationTimestamp: "2026-01-05T10:00:00Z"
    annotations:
      kubectl.kubernetes.io/last-applied-configuration: "{}"
      meta.helm.sh/release-name: web
      owner: storefront
  spec:
    scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
    minReplicas: 2
    maxReplicas: 10
    metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 50}
    behavior:
      scaleUp: {tolerance: 0.05}
  status: {currentReplicas: 2, desiredReplicas: 2}
- apiVersion: autoscaling/v1
  kind: HorizontalPodAutoscaler
  metadata:
    name: api
    namespace: shop
    annotations:
      autoscaling.alpha.kubernetes.io/conditions: "[]"
      autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp":null,"ScaleDown":{"StabilizationWindowSeconds":60,"SelectPolicy":"Min","Policies":[{"Type":"Percent","Value":10,"PeriodSeconds":30}],"Tolerance":null}}'
      autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Object","object":{"target":{"kind":"Service","name":"api","apiVersion":"v1"},"metricName":"hits","targetValue":"0","averageValue":"100"}},{"type":"External","external":{"metricName":"age","targetValue":"30"}}]'
  spec:
    scaleTargetRef: {kind: Deployment, name: api}
    maxReplicas: 5
    targetCPUUtilizationPercentage: 70
- apiVersion: autoscaling/v2
  kind: HorizontalPodAutoscaler
  metadata:
    name: keda-hpa-billing
    namespace: shop
    ownerReferences:
    - {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, name: billing, uid: "1"}
  spec: {maxReplicas: 24}
- apiVersion: v1
  kind: Service
  metadata: {name: web, namespace: shop}
