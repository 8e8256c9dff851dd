{{- /* The SDK obeys its annotations before any role runs: with them an object's author could stall or crash the operator. */ -}}
{{- $networks := include "meshwright.networks" . | fromYaml -}}
{{- $name := include "meshwright.fullname" . -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {{- include "meshwright.clusterMetadata" . | nindent 2 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      {{- if $networks.netbird }}
      - apiGroups: [netbird.io]
        apiVersions: ["*"]
        resources: [groups, networkegresses, networkresources, networkrouters, setupkeys]
        operations: [CREATE, UPDATE]
      {{- end }}
      {{- if $networks.tailscale }}
      - apiGroups: [tailscale.com]
        apiVersions: ["*"]
        resources: [connectors, dnsconfigs, peerrelays, proxyclasses, proxygrouppolicies, proxygroups, recorders, tailnets]
        operations: [CREATE, UPDATE]
      # A write to the status of a Service or an Ingress can change its metadata too.
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [services, services/status]
        operations: [CREATE, UPDATE]
      - apiGroups: [networking.k8s.io]
        apiVersions: [v1]
        resources: [ingresses, ingresses/status]
        operations: [CREATE, UPDATE]
      {{- end }}
  matchConditions:
    - name: watched-by-the-sdk
      expression: >-
        request.resource.group in ['tailscale.com', 'netbird.io'] ||
        object.metadata.?labels[?'meshwright.io/claimed'].orValue('') == 'true'
  variables:
    - name: wasWatched
      expression: >-
        oldObject != null && (request.resource.group in ['tailscale.com', 'netbird.io'] ||
        oldObject.metadata.?labels[?'meshwright.io/claimed'].orValue('') == 'true')
    # What a watched object already had may stay, so that it can still be edited and finalized.
    - name: before
      expression: "variables.wasWatched ? oldObject.metadata.?annotations.orValue({}) : {}"
    - name: after
      expression: object.metadata.?annotations.orValue({})
    - name: refused
      expression: >-
        variables.after.filter(key, key.startsWith('ansible.sdk.operatorframework.io/') &&
        !(key in variables.before && variables.before[key] == variables.after[key]))
  validations:
    - expression: size(variables.refused) == 0
      messageExpression: >-
        'remove the annotation ' + variables.refused[0] + ': it would change how Meshwright itself runs'
      reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {{- include "meshwright.clusterMetadata" . | nindent 2 }}
spec:
  policyName: {{ quote $name }}
  validationActions: [Deny]
