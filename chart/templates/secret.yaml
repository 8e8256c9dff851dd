{{- with (include "meshwright.credentials" . | fromYaml).secret -}}
apiVersion: v1
kind: Secret
metadata:
  name: {{ toJson .name }}
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- include "meshwright.labels" $ | nindent 4 }}
data: {{- toYaml .data | nindent 2 }}
{{- end }}
