{{- $networks := include "meshwright.networks" . | fromYaml -}}
{{- if $networks.netbird -}}
{{- $operator := include "meshwright.fullname" . -}}
{{- $name := printf "%s-netbird" $operator | quote -}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $name }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
rules:
  # The SDK adds and removes finalizers by update.
  - apiGroups: [netbird.io]
    resources: [groups, networkegresses, networkresources, networkrouters, setupkeys]
    verbs: [get, list, watch, update, patch]
  - apiGroups: [netbird.io]
    resources: [groups/status, networkegresses/status, networkresources/status, networkrouters/status, setupkeys/status]
    verbs: [patch]
  # An egress has a Service and EndpointSlices in its own namespace. The garbage collector deletes the Service.
  - apiGroups: [""]
    resources: [services]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch, create, patch, delete]
  # For a router's namespaceSelector.
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ $name }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ quote $operator }}, namespace: {{ quote .Release.Namespace }}}
{{- range $networks.namespaces }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: {{ $name }}
  namespace: {{ quote . }}
  labels: {{- include "meshwright.labels" $ | nindent 4 }}
rules:
  - apiGroups: [netbird.io]
    resources: [groups, setupkeys]
    verbs: [create]
  - apiGroups: [""]
    resources: [configmaps, secrets, serviceaccounts]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles, rolebindings]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [policy]
    resources: [poddisruptionbudgets]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $name }}
  namespace: {{ quote . }}
  labels: {{- include "meshwright.labels" $ | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ quote $operator }}, namespace: {{ quote $.Release.Namespace }}}
{{- end }}
---
{{- /* As rbac-fence.yaml does for proxies, this leaves the operator one thing to grant a router's pods. */}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ $name }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: ["*"]
        resources: [roles, rolebindings]
        operations: [CREATE, UPDATE]
  matchConditions:
    - name: by-the-operator
      expression: request.userInfo.username == 'system:serviceaccount:{{ .Release.Namespace }}:{{ $operator }}'
    {{- if $networks.tailscale }}
    - name: for-a-router
      expression: object.metadata.name.startsWith('networkrouter-')
    {{- end }}
  validations:
    - expression: object.metadata.name.matches('^networkrouter-.+-forwarder$')
      message: Meshwright may write only the Roles and RoleBindings of routers
      reason: Forbidden
    - expression: >-
        request.resource.resource != 'roles' || object.rules.all(rule,
        rule.apiGroups == [''] && rule.resources == ['configmaps'] && rule.verbs == ['patch'] &&
        rule.?resourceNames.orValue([]) ==
        [object.metadata.name.substring(0, size(object.metadata.name) - size('forwarder')) + 'report'])
      message: Meshwright may grant a router only patch on its own report
      reason: Forbidden
    - expression: >-
        request.resource.resource != 'rolebindings' ||
        (object.roleRef.kind == 'Role' && object.roleRef.name == object.metadata.name &&
        object.subjects.all(subject, subject.kind == 'ServiceAccount' && subject.name == object.metadata.name &&
        subject.namespace == request.namespace))
      message: Meshwright may bind a router's Role only to the router's ServiceAccount
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: [Deny]
{{- end }}
