{{- define "saltbatch.settings" -}}
{{- if not .Values.masters }}
{{- fail "Set masters.default.url, .username and .password: the salt-api to run batches on." }}
{{- end }}
{{- if not (or .Values.tokens .Values.oidc.issuer) }}
{{- fail "Set tokens.NAME.secret and .role, or oidc.issuer: nobody could call the service." }}
{{- end -}}
server.forward-headers-strategy: native
spring.lifecycle.timeout-per-shutdown-phase: 15s
spring.datasource.url: {{ required "Set database.url to your PostgreSQL, such as jdbc:postgresql://db-rw:5432/saltbatch." .Values.database.url | quote }}
saltbatch.data-dir: /tmp/saltbatch
saltbatch.restored: {{ quote .Values.database.restored }}
saltbatch.public-url: {{ quote .Values.publicUrl }}
saltbatch.retention: {{ quote .Values.retention }}
saltbatch.return-retention: {{ .Values.returnRetention | default "forever" | quote }}
saltbatch.database-capacity: {{ .Values.database.capacity | default "" | quote }}
saltbatch.shutdown-delay: {{ quote .Values.shutdownDelaySeconds }}
saltbatch.encryption-key: ${SECRET_KEY}
{{- range $index, $_ := .Values.encryption.otherKeys }}
saltbatch.other-encryption-keys[{{ $index }}]: {{ printf "${SECRET_KEY_%d}" $index }}
{{- end }}
{{- if .Values.jsonLogs }}
logging.structured.format.console: logstash
{{- end }}
{{- range $name, $master := .Values.masters }}
saltbatch.masters.{{ $name }}:
  {{- if $master.engineUrl }}
  engine-url: {{ quote $master.engineUrl }}
  {{- end }}
  {{- if or $master.url (not $master.engineUrl) }}
  url: {{ required (printf "Set masters.%s.url to its salt-api, such as https://salt.example.com:8000." $name) $master.url | quote }}
  {{- end }}
  {{- with $master.peers }}
  peers: {{ toJson . | replace "\"engineUrl\":" "\"engine-url\":" }}
  {{- end }}
  username: {{ required (printf "Set masters.%s.username to the service's account on that salt-api." $name) $master.username | quote }}
  password: {{ include "saltbatch.variable" (list "masters" $name "password") | printf "${%s}" }}
  eauth: {{ $master.eauth | default "pam" | quote }}
  {{- range $setting, $value := $master.settings }}
  {{ $setting }}: {{ toJson $value }}
  {{- end }}
  {{- if $master.ca }}
  ssl-bundle: master-{{ $name }}
spring.ssl.bundle.pem.master-{{ $name }}.truststore.certificate: file:master-{{ $name }}/ca.crt
  {{- end }}
{{- end }}
{{- range $name, $token := .Values.tokens }}
saltbatch.tokens.{{ $name }}: {{ merge (dict "secret" (include "saltbatch.variable" (list "tokens" $name "secret") | printf "${%s}")) (omit $token "secret") | toJson }}
{{- end }}
{{- range $name, $webhook := .Values.webhooks }}
saltbatch.webhooks.{{ $name }}:
  url: {{ include "saltbatch.variable" (list "webhooks" $name "url") | printf "${%s}" }}
  {{- if $webhook.secret }}
  secret: {{ include "saltbatch.variable" (list "webhooks" $name "secret") | printf "${%s}" }}
  {{- end }}
  format: {{ $webhook.format | default "json" }}
  {{- range $field, $value := pick $webhook "names" "events" }}
  {{ $field }}: {{ toJson $value }}
  {{- end }}
{{- end }}
{{- range $name, $monitor := .Values.monitors }}
saltbatch.monitors.{{ $name }}:
  type: {{ quote $monitor.type }}
  url: {{ quote $monitor.url }}
  {{- range $field := list "token" "password" }}
  {{- if get $monitor $field }}
  {{ $field }}: {{ include "saltbatch.variable" (list "monitors" $name $field) | printf "${%s}" }}
  {{- end }}
  {{- end }}
  {{- range $field, $value := pick $monitor "username" "headers" }}
  {{- if $value }}
  {{ $field }}: {{ toJson $value }}
  {{- end }}
  {{- end }}
  {{- if $monitor.ca }}
  ssl-bundle: monitor-{{ $name }}
spring.ssl.bundle.pem.monitor-{{ $name }}.truststore.certificate: file:monitor-{{ $name }}/ca.crt
  {{- end }}
{{- end }}
{{- with .Values.oidc }}
{{- if or .issuer .clientId }}
saltbatch.oidc:
  issuer: {{ required "Set oidc.issuer, such as https://sso.example.com/realms/ops." .issuer | quote }}
  {{- if .clientId }}
  client-id: {{ quote .clientId }}
  client-secret: ${SECRET_OIDC}
  {{- end }}
  {{- range $setting, $value := .settings }}
  {{ $setting }}: {{ toJson $value }}
  {{- end }}
  {{- if .ca }}
  ssl-bundle: oidc
spring.ssl.bundle.pem.oidc.truststore.certificate: file:oidc/ca.crt
  {{- end }}
{{- end }}
{{- end }}
{{- with .Values.gateway }}
{{- if .enabled }}
{{- if not (hasKey $.Values.masters .master) }}
{{- fail (printf "Set gateway.master to one of: %s." (keys $.Values.masters | sortAlpha | join ", ")) }}
{{- end }}
saltbatch.gateway: {port: {{ int .port }}, master: {{ quote .master }}, threshold: {{ int .threshold }}, ssl-bundle: gateway}
spring.ssl.bundle.pem.gateway.keystore: {certificate: "file:gateway/tls.crt", private-key: "file:gateway/tls.key"}
{{- end }}
{{- end }}
{{- with .Values.settings }}
---
{{ toYaml . }}
{{- end }}
{{- end -}}
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ include "saltbatch.name" . }}
  labels: {{- include "saltbatch.labels" . | nindent 4 }}
data:
  application.yaml: | {{- include "saltbatch.settings" . | nindent 4 }}
