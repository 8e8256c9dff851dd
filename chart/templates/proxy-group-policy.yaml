{{- /* The operator writes the policy from the ProxyGroupPolicies. Without one, this binding does nothing. */ -}}
{{- if (include "meshwright.networks" . | fromYaml).tailscale -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ printf "%s-proxy-groups" (include "meshwright.fullname" .) | quote }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
spec:
  policyName: meshwright-proxy-groups
  validationActions: [Deny]
{{- end }}
