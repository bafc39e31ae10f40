{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
{{ include "weir.metadata" (list $ "weir" .labels) }}
spec:
  selector:
    matchLabels:
      {{- include "weir.selector" $ | nindent 6 }}
  endpoints:
    - port: https
      scheme: https
      interval: {{ .interval }}
      # Keeps the namespace label that of the source or Autoscaler, not Weir's own.
      honorLabels: true
      bearerTokenFile: /var/run/secrets/kubernetes.io/serviceaccount/token
      tlsConfig:
        serverName: weir.{{ $.Release.Namespace }}.svc
        ca:
          secret: {name: weir-tls, key: ca.crt}
{{- end }}
{{- end }}
{{- with .Values.monitoring.prometheusRule }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ include "weir.metadata" (list $ "weir" .labels) }}
spec:
  {{- $.Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- end }}
{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
{{ include "weir.metadata" (list $ "weir-dashboard" .labels) }}
data:
  weir.json: |
    {{- $.Files.Get "files/dashboard.json" | nindent 4 }}
{{- end }}
{{- end }}
