{{- range $name := include "weir.apiServices" . | fromJsonArray }}
{{- $parts := splitn "." 2 $name }}
{{- $api := splitList "." $parts._1 | first }}
{{- with lookup "apiregistration.k8s.io/v1" "APIService" "" $name }}
{{- $owner := printf "%s/%s" (dig "spec" "service" "namespace" "" .) (dig "spec" "service" "name" "" .) }}
{{- if ne $owner (printf "%s/weir" $.Release.Namespace) }}
{{- fail (printf "APIService %s belongs to the Service %s. Set apiServices.%s=false to run Weir beside it, or uninstall that adapter first." $name $owner $api) }}
{{- end }}
{{- end }}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
{{ include "weir.clusterMetadata" (list $ $name) }}
    app.kubernetes.io/component: {{ $api }}-metrics
  {{- if $.Values.tls.certManager.enabled }}
  annotations:
    cert-manager.io/inject-ca-from: {{ $.Release.Namespace }}/weir
  {{- end }}
spec:
  group: {{ $parts._1 }}
  version: {{ $parts._0 }}
  groupPriorityMinimum: 100
  versionPriority: {{ ternary 200 100 (eq $parts._0 "v1beta2") }}
  service:
    name: weir
    namespace: {{ $.Release.Namespace | quote }}
    port: 443
{{- end }}
