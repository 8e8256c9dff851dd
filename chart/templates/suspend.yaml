{{- $values := include "meshwright.values" . | fromJson -}}
{{- if include "meshwright.isOn" $values.suspend }}
{{- $operator := $values.operatorConfig }}
{{- $selector := list }}
{{- range $key, $value := include "meshwright.selectorLabels" . | fromYaml }}
{{- $selector = append $selector (printf "%s=%s" $key $value) }}
{{- end }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ printf "%s-suspend" (include "meshwright.fullname" . | trunc 55 | trimSuffix "-") | quote }}
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
  annotations:
    helm.sh/hook: post-install,post-upgrade
    helm.sh/hook-delete-policy: before-hook-creation,hook-succeeded
spec:
  backoffLimit: 2
  template:
    spec:
      restartPolicy: Never
      {{- include "meshwright.podSettings" . | nindent 6 }}
      containers:
        - name: suspend
          {{- include "meshwright.containerSettings" . | nindent 10 }}
          command: [python, -m, runtime.suspend]
          env:
            {{- include "meshwright.env" . | nindent 12 }}
            - name: OPERATOR_SELECTOR
              value: {{ join "," $selector | quote }}
{{- end }}
