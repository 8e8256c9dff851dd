{{- /* Whatever RBAC lets the operator grant, this leaves it one thing: a proxy's rights on Secrets by name. */ -}}
{{- $networks := include "meshwright.networks" . | fromYaml -}}
{{- if $networks.tailscale -}}
{{- $operator := include "meshwright.fullname" . -}}
{{- $name := printf "%s-grants" $operator | quote -}}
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
    {{- if $networks.netbird }}
    # rbac-netbird.yaml fences those.
    - name: not-for-a-router
      expression: "!object.metadata.name.startsWith('networkrouter-')"
    {{- end }}
  variables:
    # A group's Secrets, and those that Tailscale's operator has named, start with the parent's name.
    - name: stems
      expression: >-
        ['', 'peerrelay-'].map(prefix, prefix + object.metadata.?labels[?'tailscale.com/parent-resource'].orValue('') + '-')
  validations:
    - expression: object.metadata.name.startsWith('ts-')
      message: Meshwright may write only the Roles and RoleBindings of proxies
      reason: Forbidden
    - expression: >-
        request.resource.resource != 'roles' || object.rules.all(rule,
        rule.apiGroups == [''] && rule.resources == ['secrets'] &&
        rule.verbs in [['get', 'patch', 'update'], ['get', 'watch']] &&
        size(rule.?resourceNames.orValue([])) > 0 &&
        rule.resourceNames.all(name, name.startsWith(object.metadata.name + '-') ||
        (variables.stems.exists(stem, name.startsWith(stem)) && name.matches('-[0-9]+(-config)?$')) ||
        (object.metadata.name.endsWith('-certs') && name.contains('.'))))
      message: Meshwright may grant a proxy only rights on its own Secrets and certificates, by name
      reason: Forbidden
    - expression: >-
        request.resource.resource != 'rolebindings' ||
        (object.roleRef.kind == 'Role' && object.roleRef.name == object.metadata.name &&
        object.subjects.all(subject, subject.kind == 'ServiceAccount' && subject.namespace == request.namespace))
      message: Meshwright may bind a proxy's Role only to a ServiceAccount in its own namespace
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
