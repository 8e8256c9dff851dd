{{- $values := include "meshwright.values" . | fromJson -}}
{{- $networks := include "meshwright.networks" . | fromYaml -}}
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
  # An event has a fixed name, and is read before it is created.
  - apiGroups: [""]
    resources: [events]
    verbs: [get, create, patch]
  {{- if $networks.tailscale }}
  # The SDK adds and removes finalizers by update.
  - apiGroups: [tailscale.com]
    resources: [connectors, dnsconfigs, peerrelays, proxyclasses, proxygrouppolicies, proxygroups, recorders, tailnets]
    verbs: [get, list, watch, update, patch]
  # For the group that serves apiServerProxyConfig.mode.
  - apiGroups: [tailscale.com]
    resources: [proxygroups]
    verbs: [{{ if include "meshwright.apiProxyMode" $values }}create, {{ end }}delete]
  - apiGroups: [tailscale.com]
    resources:
      - connectors/status
      - dnsconfigs/status
      - peerrelays/status
      - proxyclasses/status
      - proxygrouppolicies/status
      - proxygroups/status
      - recorders/status
      - tailnets/status
    verbs: [patch]
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, update, patch]
  - apiGroups: [""]
    resources: [services/status]
    verbs: [patch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [get, list, watch, update, patch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses/status]
    verbs: [patch]
  # To find whether a Service has a ready pod, and the number behind a headless backend's named port.
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch]
  # For static endpoints.
  - apiGroups: [""]
    resources: [nodes]
    verbs: [list]
  # Its UID tells this cluster from others that share a Tailscale Service.
  - apiGroups: [""]
    resources: [namespaces]
    resourceNames: [kube-system]
    verbs: [get]
  # It is created by apply, which RBAC can limit to a name.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies]
    resourceNames: [meshwright-proxy-groups]
    verbs: [get, list, watch, create, patch, delete]
  # To notice when Prometheus Operator arrives.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [servicemonitors.monitoring.coreos.com]
    verbs: [get, list, watch]
  {{- end }}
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
  {{- if $networks.tailscale }}
  - apiGroups: [""]
    resources: [configmaps, secrets, services, serviceaccounts]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [apps]
    resources: [deployments, statefulsets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch, create, patch, delete]
  # Pods are created only in dry runs, to learn why admission rejects one.
  - apiGroups: [""]
    resources: [pods]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods/status]
    verbs: [patch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [monitoring.coreos.com]
    resources: [servicemonitors]
    verbs: [get, create, patch, delete]
  {{- if include "meshwright.isOn" $values.rbac.fencedEscalation }}
  # Kubernetes' own check of each grant lists every RoleBinding, which takes 100 ms. rbac-fence.yaml is stricter.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles]
    verbs: [escalate, bind]
  {{- else }}
  # Proxies need this, and Kubernetes lets the operator grant only what it holds.
  - apiGroups: [""]
    resources: [secrets]
    verbs: [update]
  {{- end }}
  # For Tailnets that use workload identity.
  - apiGroups: [""]
    resources: [serviceaccounts/token]
    resourceNames: [{{ $name }}]
    verbs: [create]
  {{- end }}
  {{- if include "meshwright.isOn" $values.suspend }}
  # To see that the operator has stopped.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list]
  {{- end }}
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
