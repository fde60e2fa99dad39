{{- if .Values.networkPolicy.enabled }}
{{- $own := dict "podSelector" (dict "matchLabels" (include "saltbatch.release" . | fromYaml)) }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ include "saltbatch.name" . }}
  labels: {{- include "saltbatch.labels" . | nindent 4 }}
spec:
  podSelector: {{ toJson $own.podSelector }}
  policyTypes: [Ingress{{ if .Values.networkPolicy.egress }}, Egress{{ end }}]
  ingress:
    - from: {{ append .Values.networkPolicy.from $own | toJson }}
      ports: [{port: http}{{ if .Values.gateway.enabled }}, {port: gateway}{{ end }}]
  {{- with .Values.networkPolicy.egress }}
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
    - to: [{{ toJson $own }}]
    {{- toYaml . | nindent 4 }}
  {{- end }}
{{- end }}
