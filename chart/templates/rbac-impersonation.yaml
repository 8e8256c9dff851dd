{{- $values := include "meshwright.values" . | fromJson -}}
{{- $wanted := or (include "meshwright.isOn" $values.apiServerProxyConfig.allowImpersonation) (eq (include "meshwright.apiProxyMode" $values) "auth") -}}
{{- if and $wanted (include "meshwright.networks" . | fromYaml).tailscale }}
{{- $name := printf "%s-auth-proxy" (include "meshwright.fullname" .) | quote }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kube-apiserver-auth-proxy
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [users, groups]
    verbs: [impersonate]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: kube-apiserver-auth-proxy, namespace: {{ quote .Release.Namespace }}}
{{- end }}
