{{- /*
An upgrade from Tailscale's chart would delete what only that chart had. Its proxies need these three until they have
restarted, so they stay for as long as a pod runs as the account. The first upgrade after that removes them.
*/ -}}
{{- $keep := include "meshwright.isOn" (include "meshwright.values" . | fromJson).migration.keepProxiesAccount -}}
{{- $owner := dig "metadata" "annotations" "meta.helm.sh/release-name" "" (lookup "v1" "ServiceAccount" .Release.Namespace "proxies") -}}
{{- if and (not $keep) (eq $owner .Release.Name) -}}
  {{- range (lookup "v1" "Pod" .Release.Namespace "").items -}}
    {{- $keep = or $keep (eq (.spec.serviceAccountName | default "") "proxies") -}}
  {{- end -}}
  {{- range (lookup "apps/v1" "StatefulSet" .Release.Namespace "").items -}}
    {{- $keep = or $keep (eq (.spec.template.spec.serviceAccountName | default "") "proxies") -}}
  {{- end -}}
{{- end -}}
{{- if $keep }}
{{- $metadata := dict "name" "proxies" "namespace" .Release.Namespace | toJson }}
apiVersion: v1
kind: ServiceAccount
metadata: {{ $metadata }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {{ $metadata }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [get, patch, update]
  - apiGroups: [""]
    resources: [events]
    verbs: [get, create, patch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {{ $metadata }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: proxies}
subjects:
  - {kind: ServiceAccount, name: proxies, namespace: {{ quote .Release.Namespace }}}
{{- end }}
