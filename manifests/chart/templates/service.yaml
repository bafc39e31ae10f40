apiVersion: v1
kind: Service
{{ include "weir.metadata" (list . "weir") }}
spec:
  selector:
    {{- include "weir.selector" . | nindent 4 }}
  ports:
    - name: https
      port: 443
      targetPort: https
