apiVersion: v2
name: weir
description: Serves queue lag, in-flight work and request rate through the metrics APIs, and scales workloads on them.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
keywords: [autoscaling, metrics, kafka, sqs, prometheus]
