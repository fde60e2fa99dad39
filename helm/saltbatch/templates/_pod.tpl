{{/* What the service's pods and the chart's test share. */}}

{{- define "saltbatch.pod" -}}
{{- $_ := include "saltbatch.settings" . -}}{{/* which names a missing value better than anything below would */ -}}
# A Service's variables, such as SALTBATCH_GATEWAY_PORT, would be read as settings.
enableServiceLinks: false
automountServiceAccountToken: false
securityContext: {{ toJson .Values.podSecurityContext }}
{{- range $field, $value := pick .Values "nodeSelector" "tolerations" "priorityClassName" }}
{{- if $value }}
{{ $field }}: {{ toJson $value }}
{{- end }}
{{- end }}
{{- with .Values.image.pullSecrets }}
imagePullSecrets: {{ toJson . }}
{{- end }}
volumes:
  - {name: tmp, emptyDir: {sizeLimit: 256Mi}}
  - {name: config, configMap: {name: {{ include "saltbatch.name" . }}}}
  {{- range $name, $secret := include "saltbatch.files" . | fromYaml }}
  - {name: {{ $name }}, secret: {{ toJson $secret }}}
  {{- end }}
{{- end }}

{{/* The Secrets that are mounted, each in a folder of its name. */}}
{{- define "saltbatch.files" -}}
{{- $cas := dict "database" (list "database.ca" .Values.database.ca) "oidc" (list "oidc.ca" .Values.oidc.ca) }}
{{- range $name, $master := .Values.masters }}
{{- $_ := set $cas (print "master-" $name) (list (printf "masters.%s.ca" $name) $master.ca) }}
{{- end }}
{{- range $name, $monitor := .Values.monitors }}
{{- $_ := set $cas (print "monitor-" $name) (list (printf "monitors.%s.ca" $name) $monitor.ca) }}
{{- end }}
{{- range $folder, $ca := $cas }}
{{- if last $ca }}
{{- $ref := include "saltbatch.secretKey" $ca | fromJson }}
{{ $folder }}: {secretName: {{ quote $ref.name }}, items: [{key: {{ quote $ref.key }}, path: ca.crt}]}
{{- end }}
{{- end }}
{{- if .Values.gateway.enabled }}
gateway: {secretName: {{ required "Set gateway.tlsSecret to a Secret with tls.crt and tls.key: the gateway's callers send Salt passwords." .Values.gateway.tlsSecret | quote }}}
{{- end }}
{{- end }}

{{- define "saltbatch.container" -}}
image: "{{ required "Set image.repository to where you pushed the image that the Dockerfile builds." .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}"
imagePullPolicy: {{ .Values.image.pullPolicy }}
# Spring reads config/application.yaml below it, and the paths in that file start from it.
workingDir: /etc/saltbatch
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
resources: {{ toJson .Values.resources }}
volumeMounts:
  - {name: tmp, mountPath: /tmp}
  - {name: config, mountPath: /etc/saltbatch/config, readOnly: true}
  {{- range $name, $_ := include "saltbatch.files" . | fromYaml }}
  - {name: {{ $name }}, mountPath: /etc/saltbatch/{{ $name }}, readOnly: true}
  {{- end }}
{{- end }}

{{/* Takes the variable's name, the value's path and the value. */}}
{{- define "saltbatch.fromSecret" -}}
- {name: {{ first . }}, valueFrom: {secretKeyRef: {{ include "saltbatch.secretKey" (rest .) }}}}
{{- end }}

{{- define "saltbatch.env" -}}
{{- $database := required "Set database.credentialsSecret to a Secret with the keys username and password." .Values.database.credentialsSecret -}}
- {name: JAVA_OPTS, value: {{ quote .Values.javaOptions }}}
- {name: SERVER_ADDRESS, value: {{ quote .Values.listen.address }}}
- {name: SERVER_PORT, value: {{ quote .Values.listen.port }}}
{{ include "saltbatch.fromSecret" (list "SPRING_DATASOURCE_USERNAME" "" (dict "name" $database "key" "username")) }}
{{ include "saltbatch.fromSecret" (list "SPRING_DATASOURCE_PASSWORD" "" (dict "name" $database "key" "password")) }}
{{ include "saltbatch.fromSecret" (list "SECRET_KEY" "encryption.key" .Values.encryption.key) }}
{{- range $index, $key := .Values.encryption.otherKeys }}
{{ include "saltbatch.fromSecret" (list (print "SECRET_KEY_" $index) (printf "encryption.otherKeys[%d]" $index) $key) }}
{{- end }}
{{- if .Values.oidc.clientId }}
{{ include "saltbatch.fromSecret" (list "SECRET_OIDC" "oidc.clientSecret" .Values.oidc.clientSecret) }}
{{- end }}
{{- range $kind, $fields := dict "masters" (list "password") "tokens" (list "secret") "webhooks" (list "url" "secret") }}
{{- range $name, $entry := get $.Values $kind }}
{{- range $field := $fields }}
{{- $path := list $kind $name $field }}
{{- if or (get $entry $field) (ne (print $field " " (get $entry "format")) "secret slack") }}
{{ include "saltbatch.fromSecret" (list (include "saltbatch.variable" $path) (join "." $path) (get $entry $field)) }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
{{- range $name, $monitor := .Values.monitors }}
{{- range $field := list "token" "password" }}
{{- if get $monitor $field }}
{{ include "saltbatch.fromSecret" (list (include "saltbatch.variable" (list "monitors" $name $field)) (printf "monitors.%s.%s" $name $field) (get $monitor $field)) }}
{{- end }}
{{- end }}
{{- end }}
{{- with .Values.extraEnv }}
{{ toYaml . }}
{{- end }}
{{- end }}
