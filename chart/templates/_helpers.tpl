{{- define "meshwright.fullname" -}}
{{- $name := .Values.nameOverride | default .Chart.Name -}}
{{- $derived := contains $name .Release.Name | ternary .Release.Name (printf "%s-%s" .Release.Name $name) -}}
{{- .Values.fullnameOverride | default $derived | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "meshwright.selectorLabels" -}}
app.kubernetes.io/name: meshwright
app.kubernetes.io/instance: {{ quote .Release.Name }}
{{- end -}}

{{- define "meshwright.labels" -}}
{{ include "meshwright.selectorLabels" . }}
app.kubernetes.io/version: {{ quote .Chart.AppVersion }}
app.kubernetes.io/managed-by: {{ quote .Release.Service }}
{{- end -}}

{{- define "meshwright.clusterMetadata" -}}
name: {{ include "meshwright.fullname" . | quote }}
labels: {{- include "meshwright.labels" . | nindent 2 }}
{{- end -}}

{{- define "meshwright.metadata" -}}
{{ include "meshwright.clusterMetadata" . }}
namespace: {{ quote .Release.Namespace }}
{{- end -}}

{{/* Takes an `image` section. */}}
{{- define "meshwright.image" -}}
{{- .repo | default .repository -}}
{{- if .digest }}@{{ .digest }}{{ else }}:{{ include "meshwright.text" .tag }}{{ end -}}
{{- end -}}
