{{- if .Values.createNamespace }}
apiVersion: v1
kind: Namespace
{{ include "weir.clusterMetadata" (list . .Release.Namespace) }}
    pod-security.kubernetes.io/enforce: {{ ternary "privileged" "restricted" .Values.hostNetwork }}
{{- end }}
