{{- if .Values.scaler.enabled }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "weir.clusterMetadata" (list . "weir-scaler") }}
rules:
  - apiGroups: [weir.io]
    resources: [autoscalers]
    verbs: [get, list, watch]
  - apiGroups: [weir.io]
    resources: [autoscalers/status]
    verbs: [patch, update]
  - apiGroups: [apps]
    resources: [deployments, replicasets, statefulsets]
    verbs: [list, watch]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch]
  # The replica count of any kind, as the HPA controller has, and nothing else of the object.
  - apiGroups: ["*"]
    resources: ["*/scale"]
    verbs: [get, update]
  - apiGroups: [metrics.k8s.io]
    resources: [pods]
    verbs: [get, list]
  # Another adapter's metrics. In these APIs, each metric's name is a resource.
  - apiGroups: [custom.metrics.k8s.io, external.metrics.k8s.io]
    resources: ["*"]
    verbs: [get, list]
  {{- if .Values.scaler.podDeletionCost }}
  - apiGroups: [""]
    resources: [pods]
    verbs: [patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "weir.clusterMetadata" (list . "weir-scaler") }}
{{ include "weir.binding" (list . "ClusterRole" "weir-scaler") }}
{{- end }}
