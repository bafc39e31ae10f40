# Scale workers on an SQS queue, down to zero while it is empty. The keys need
# sqs:GetQueueAttributes on the queue.
apiVersion: v1
kind: Secret
metadata:
  name: aws
  labels: {weir.io/source-secret: "true"}
stringData:
  AWS_ACCESS_KEY_ID: REPLACE-ME
  AWS_SECRET_ACCESS_KEY: REPLACE-ME
---
apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata:
  name: jobs
spec:
  sqs:
    queueURL: https://sqs.eu-west-1.amazonaws.com/123456789012/jobs
    secretName: aws
---
apiVersion: weir.io/v1alpha1
kind: Autoscaler
metadata:
  name: worker
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: worker}
  minReplicas: 0
  maxReplicas: 20
  metrics:
  - type: External
    external:
      metric: {name: jobs_backlog}
      # The messages, waiting or in flight, for each replica.
      target: {type: AverageValue, averageValue: "10"}
