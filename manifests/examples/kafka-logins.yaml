# Three ways to log in to Kafka. Weir reads a Secret only if it has this label.
apiVersion: v1
kind: Secret
metadata:
  name: kafka-login
  labels: {weir.io/source-secret: "true"}
stringData:
  username: weir
  password: change-me
  clientID: weir
  clientSecret: change-me
---
apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata:
  name: orders-scram
spec:
  kafka:
    brokers: [kafka-0.example.com:9093, kafka-1.example.com:9093]
    group: billing
    tls: {} # or {secretName: kafka-tls}, with ca.crt, and tls.crt and tls.key for mTLS
    sasl: {mechanism: SCRAM-SHA-512, secretName: kafka-login}
---
apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata:
  name: orders-oauth
spec:
  kafka:
    brokers: [kafka-0.example.com:9094]
    group: billing
    tls: {}
    sasl:
      mechanism: OAUTHBEARER
      secretName: kafka-login
      oauth:
        tokenURL: https://login.example.com/oauth2/token
        scopes: [kafka]
---
apiVersion: weir.io/v1alpha1
kind: MetricSource
metadata:
  name: orders-msk
spec:
  kafka:
    brokers: [b-1.shop.abc123.c2.kafka.eu-west-1.amazonaws.com:9098]
    group: billing
    tls: {}
    sasl:
      mechanism: AWS_MSK_IAM
      aws: {serviceAccountName: billing}
