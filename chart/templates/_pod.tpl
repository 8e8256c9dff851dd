{{/* What the operator's pods have in common with the Job that suspends it. */}}
{{- define "meshwright.podSettings" -}}
{{- $values := include "meshwright.values" . | fromJson -}}
{{- $operator := $values.operatorConfig -}}
serviceAccountName: {{ include "meshwright.fullname" . | quote }}
{{- /* Every Service in the namespace would otherwise add variables to every process. */}}
enableServiceLinks: false
securityContext: {{- toYaml $operator.podSecurityContext | nindent 2 }}
{{- with include "meshwright.pullSecretNames" $values | fromJsonArray }}
imagePullSecrets:
  {{- range . }}
  - name: {{ toJson . }}
  {{- end }}
{{- end }}
nodeSelector: {{- include "meshwright.stringMap" $operator.nodeSelector | nindent 2 }}
{{- with $operator.affinity }}
affinity: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with $operator.tolerations }}
tolerations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- with $operator.priorityClassName }}
priorityClassName: {{ toJson . }}
{{- end }}
{{- end -}}

{{- define "meshwright.containerSettings" -}}
{{- $values := include "meshwright.values" . | fromJson -}}
{{- $operator := $values.operatorConfig -}}
{{- $image := set $operator.image "tag" ($operator.image.tag | default .Chart.AppVersion) -}}
image: {{ include "meshwright.image" $image | toJson }}
imagePullPolicy: {{ $image.pullPolicy }}
securityContext: {{- toYaml $operator.securityContext | nindent 2 }}
resources: {{- include "meshwright.resources" $values | nindent 2 }}
{{- end -}}
