{{- if .Values.serviceMonitor.enabled }}
{{- $token := get .Values.tokens .Values.serviceMonitor.token | required "Set serviceMonitor.token to the name of one of tokens: the metrics are not public." }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "saltbatch.name" . }}
  labels: {{- include "saltbatch.labels" . | nindent 4 }}
    {{- with .Values.serviceMonitor.labels }}{{ toYaml . | nindent 4 }}{{ end }}
spec:
  selector:
    matchLabels: {{- include "saltbatch.release" . | nindent 6 }}
  endpoints:
    - port: http
      path: /actuator/prometheus
      interval: {{ .Values.serviceMonitor.interval }}
      authorization: {credentials: {{ toJson $token.secret }}}
{{- end }}
