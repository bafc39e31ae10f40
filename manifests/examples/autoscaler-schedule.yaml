# Two replicas in office hours, five for one event, and otherwise none. No metric is read.
apiVersion: weir.io/v1alpha1
kind: Autoscaler
metadata:
  name: staging
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: staging}
  minReplicas: 0
  maxReplicas: 5
  metrics: []
  floors:
  - {replicas: 2, schedule: "0 8 * * 1-5", duration: 10h, timeZone: Europe/Berlin}
  - {replicas: 5, from: "2027-03-01T08:00:00Z", until: "2027-03-01T20:00:00Z"}
