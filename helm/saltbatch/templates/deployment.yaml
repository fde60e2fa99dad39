apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ include "saltbatch.name" . }}
  labels: {{- include "saltbatch.labels" . | nindent 4 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "saltbatch.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- merge (include "saltbatch.selector" . | fromYaml) .Values.podLabels | toYaml | nindent 8 }}
      annotations:
        {{- merge (dict "checksum/settings" (include "saltbatch.settings" . | sha256sum)) .Values.podAnnotations | toYaml | nindent 8 }}
    spec:
      {{- include "saltbatch.pod" . | nindent 6 }}
      terminationGracePeriodSeconds: {{ add .Values.shutdownDelaySeconds 40 }}
      {{- with .Values.affinity }}
      affinity: {{ toJson . }}
      {{- end }}
      topologySpreadConstraints:
        {{- with .Values.topologySpreadConstraints }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
        - topologyKey: {{ . }}
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "saltbatch.selector" $ | nindent 14 }}
        {{- end }}
        {{- end }}
      containers:
        - name: saltbatch
          {{- include "saltbatch.container" . | nindent 10 }}
          env: {{- include "saltbatch.env" . | nindent 12 }}
          ports:
            - {name: http, containerPort: {{ .Values.listen.port }}}
            {{- if .Values.gateway.enabled }}
            - {name: gateway, containerPort: {{ .Values.gateway.port }}}
            {{- end }}
          startupProbe: # a migration may take a while
            httpGet: {path: /actuator/health/liveness, port: http}
            periodSeconds: 2
            failureThreshold: 300
          livenessProbe:
            httpGet: {path: /actuator/health/liveness, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            # Calls that only pass through the gateway need no database, so with it an outage must not take the pod out of its Service.
            httpGet: {path: /actuator/health/{{ if .Values.gateway.enabled }}serving{{ else }}readiness{{ end }}, port: http}
            periodSeconds: 3
            timeoutSeconds: 3
            failureThreshold: 2
