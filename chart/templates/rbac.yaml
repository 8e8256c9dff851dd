{{- $values := include "meshwright.values" . | fromJson -}}
{{- $name := include "meshwright.fullname" . | quote -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "meshwright.metadata" . | nindent 2 }}
  {{- with $values.operatorConfig.serviceAccountAnnotations }}
  annotations: {{- include "meshwright.stringMap" . | nindent 4 }}
  {{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "meshwright.clusterMetadata" . | nindent 2 }}
rules:
  # The SDK adds and removes finalizers by update.
  - apiGroups: [tailscale.com]
    resources: [connectors, proxyclasses]
    verbs: [get, list, watch, update, patch]
  - apiGroups: [tailscale.com]
    resources: [connectors/status, proxyclasses/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, update, patch]
  - apiGroups: [""]
    resources: [services/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [events]
    verbs: [create, patch]
  # To notice when Prometheus Operator arrives.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [servicemonitors.monitoring.coreos.com]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "meshwright.clusterMetadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{- include "meshwright.metadata" . | nindent 2 }}
rules:
  - apiGroups: [""]
    resources: [secrets, services, serviceaccounts]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [statefulsets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, patch, delete]
  - apiGroups: [monitoring.coreos.com]
    resources: [servicemonitors]
    verbs: [get, create, patch, delete]
  # Proxies need these two, and Kubernetes lets the operator grant only what it holds.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [update]
  - apiGroups: [""]
    resources: [events]
    verbs: [get]
  # RBAC cannot limit create to a name.
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [meshwright]
    verbs: [get, list, watch, update, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{- include "meshwright.metadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ quote .Release.Namespace }}}
