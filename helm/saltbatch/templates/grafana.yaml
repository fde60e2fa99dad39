{{- if .Values.grafanaDashboard.enabled }}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "saltbatch.name" . }}-grafana
  labels: {{- include "saltbatch.labels" . | nindent 4 }}
    {{- with .Values.grafanaDashboard.labels }}{{ toYaml . | nindent 4 }}{{ end }}
data:
  saltbatch.json: {{ .Files.Get "files/grafana.json" | quote }}
{{- end }}
