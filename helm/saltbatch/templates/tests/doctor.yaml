apiVersion: v1
kind: Pod
metadata:
  name: {{ include "saltbatch.name" . }}-test
  labels: {{- include "saltbatch.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: test
    helm.sh/hook-delete-policy: before-hook-creation
spec:
  {{- include "saltbatch.pod" . | nindent 2 }}
  restartPolicy: Never
  containers:
    - name: doctor
      {{- include "saltbatch.container" . | nindent 6 }}
      args: [doctor, --tgt, {{ quote .Values.test.target }}]
      env: {{- include "saltbatch.env" . | nindent 8 }}
