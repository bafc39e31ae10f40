{{- $apiServices := include "weir.apiServices" . | fromJsonArray -}}
apiVersion: v1
kind: ServiceAccount
{{ include "weir.metadata" (list . "weir") }}
  {{- with .Values.serviceAccount.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
{{ include "weir.clusterMetadata" (list . "weir") }}
rules:
  - apiGroups: [weir.io]
    resources: [metricsources]
    verbs: [get, list, watch]
  - apiGroups: [weir.io]
    resources: [metricsources/status]
    verbs: [patch]
  # Weir asks only for Secrets labelled weir.io/source-secret, which RBAC cannot express.
  - apiGroups: [""]
    resources: [pods, secrets]
    verbs: [list, watch]
  - apiGroups: ["", events.k8s.io]
    resources: [events]
    verbs: [create, patch]
  # The aggregator's client CA. A RoleBinding in kube-system would give the same,
  # but kustomize's namespace setting would move it.
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [extension-apiserver-authentication]
    verbs: [get, list, watch]
  {{- if and $apiServices (not .Values.tls.certManager.enabled) }}
  # To keep caBundle current.
  - apiGroups: [apiregistration.k8s.io]
    resources: [apiservices]
    resourceNames:
      {{- toYaml $apiServices | nindent 6 }}
    verbs: [get, patch]
  {{- end }}
  {{- if .Values.apiServices.custom }}
  # To serve Object metrics by label selector.
  - apiGroups: [""]
    resources: [namespaces, services]
    verbs: [list]
  - apiGroups: [apps]
    resources: [daemonsets, deployments, replicasets, statefulsets]
    verbs: [list]
  - apiGroups: [batch]
    resources: [cronjobs, jobs]
    verbs: [list]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [list]
  {{- range .Values.rbac.objectKinds }}
  - apiGroups: {{ toJson .apiGroups }}
    resources: {{ toJson .resources }}
    verbs: [list]
  {{- end }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "weir.clusterMetadata" (list . "weir") }}
{{ include "weir.binding" (list . "ClusterRole" "weir") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
{{ include "weir.clusterMetadata" (list . "weir-auth-delegator") }}
{{ include "weir.binding" (list . "ClusterRole" "system:auth-delegator") }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "weir.metadata" (list . "weir") }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [weir]
    verbs: [get, update]
  {{- if not .Values.tls.certManager.enabled }}
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [weir-tls]
    verbs: [get, create, update, patch]
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "weir.metadata" (list . "weir") }}
{{ include "weir.binding" (list . "Role" "weir") }}
