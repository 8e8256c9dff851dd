{{- $coreDNS := (include "meshwright.values" . | fromJson).coreDNS -}}
{{- if and (include "meshwright.networks" . | fromYaml).tailscale (include "meshwright.isOn" $coreDNS.manage) -}}
{{- $operator := include "meshwright.fullname" . -}}
{{- /* A name of its own, in case CoreDNS shares the operator's namespace. */ -}}
{{- $name := printf "%s-coredns" $operator | quote -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ toJson $coreDNS.namespace }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: [{{ toJson $coreDNS.configMap }}]
    verbs: [get, list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ toJson $coreDNS.namespace }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ quote $operator }}, namespace: {{ quote .Release.Namespace }}}
{{- end }}
