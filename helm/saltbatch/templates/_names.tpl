{{- define "saltbatch.name" -}}
{{- (contains .Chart.Name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name .Chart.Name)) | trunc 53 | trimSuffix "-" -}}
{{- end }}

{{- define "saltbatch.release" -}}
app.kubernetes.io/name: {{ .Chart.Name }}
app.kubernetes.io/instance: {{ .Release.Name }}
{{- end }}

{{- define "saltbatch.selector" -}}
{{ include "saltbatch.release" . }}
app.kubernetes.io/component: server
{{- end }}

{{- define "saltbatch.labels" -}}
{{ include "saltbatch.release" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
helm.sh/chart: {{ .Chart.Name }}-{{ .Chart.Version }}
{{- end }}

{{/* The variable that carries a secret: takes a list of words. */}}
{{- define "saltbatch.variable" -}}
SECRET_{{ join "_" . | replace "-" "_" | upper }}
{{- end }}

{{/* Takes the value's path and the value, and fails unless that names a key of a Secret. */}}
{{- define "saltbatch.secretKey" -}}
{{- $ref := last . | default dict -}}
{{- if not (and $ref.name $ref.key) -}}
{{- fail (printf "Set %s to {name: SECRET, key: KEY}, a key of an existing Secret." (first .)) -}}
{{- end -}}
{{- toJson $ref -}}
{{- end }}
