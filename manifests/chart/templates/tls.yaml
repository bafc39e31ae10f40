{{- if not .Values.tls.certManager.enabled }}
# Weir fills this in. It is here so that uninstalling removes it.
apiVersion: v1
kind: Secret
{{ include "weir.metadata" (list . "weir-tls") }}
{{- else }}
{{- $issuerRef := .Values.tls.certManager.issuerRef }}
{{- if not $issuerRef }}
{{- $issuerRef = dict "kind" "Issuer" "name" "weir-ca" }}
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "weir.metadata" (list . "weir-self-signed") }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "weir.metadata" (list . "weir-ca") }}
spec:
  isCA: true
  commonName: weir-ca
  secretName: weir-ca
  duration: 87600h
  # A renewed CA with the same key still vouches for the certificate being served.
  privateKey: {algorithm: ECDSA, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: weir-self-signed}
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "weir.metadata" (list . "weir-ca") }}
spec:
  ca: {secretName: weir-ca}
---
{{- end }}
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "weir.metadata" (list . "weir") }}
spec:
  secretName: weir-tls
  dnsNames:
    - weir.{{ .Release.Namespace }}.svc
  duration: {{ .Values.tls.lifetime }}
  privateKey: {algorithm: ECDSA, rotationPolicy: Always}
  usages: [digital signature, server auth]
  issuerRef:
    {{- toYaml $issuerRef | nindent 4 }}
{{- end }}
