{{/* Names are fixed, since a cluster has one Weir as it has one of each metrics API. */}}

{{- define "weir.selector" -}}
app.kubernetes.io/name: weir
{{- end }}

{{- define "weir.labels" -}}
{{ include "weir.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | replace "+" "_" | quote }}
{{- end }}

{{/* The metadata of an object in Weir's namespace. Takes (list $ NAME), and optionally more labels. */}}
{{- define "weir.metadata" -}}
{{- $root := first . -}}
metadata:
  name: {{ index . 1 }}
  namespace: {{ $root.Release.Namespace | quote }}
  labels:
    {{- include "weir.labels" $root | nindent 4 }}
    {{- range slice . 2 }}{{ with . }}{{ toYaml . | nindent 4 }}{{ end }}{{ end }}
{{- end }}

{{/* The metadata of a cluster-scoped object. Takes (list $ NAME). */}}
{{- define "weir.clusterMetadata" -}}
metadata:
  name: {{ index . 1 | quote }}
  labels:
    {{- include "weir.labels" (first .) | nindent 4 }}
{{- end }}

{{/* The APIServices that are switched on, as a JSON list. */}}
{{- define "weir.apiServices" -}}
{{- $names := list -}}
{{- if .Values.apiServices.external }}{{ $names = append $names "v1beta1.external.metrics.k8s.io" }}{{ end -}}
{{- if .Values.apiServices.custom }}{{ $names = concat $names (list "v1beta1.custom.metrics.k8s.io" "v1beta2.custom.metrics.k8s.io") }}{{ end -}}
{{- toJson $names -}}
{{- end }}

{{/* Binds the ServiceAccount to a role. Takes (list $ KIND NAME). */}}
{{- define "weir.binding" -}}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: {{ index . 1 }}
  name: {{ index . 2 }}
subjects:
  - kind: ServiceAccount
    name: weir
    namespace: {{ (first .).Release.Namespace | quote }}
{{- end }}
