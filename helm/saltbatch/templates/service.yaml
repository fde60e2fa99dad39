apiVersion: v1
kind: Service
metadata:
  name: {{ include "saltbatch.name" . }}
  labels: {{- include "saltbatch.labels" . | nindent 4 }}
  annotations: {{ toJson .Values.service.annotations }}
spec:
  type: {{ .Values.service.type }}
  selector: {{- include "saltbatch.selector" . | nindent 4 }}
  ports:
    - {name: http, port: {{ .Values.service.port }}, targetPort: http}
    {{- if .Values.gateway.enabled }}
    - {name: gateway, port: {{ .Values.gateway.port }}, targetPort: gateway}
    {{- end }}
