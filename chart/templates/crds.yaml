{{- /* A template, because Helm never upgrades what is in a chart's crds/ directory. */ -}}
{{- $networks := include "meshwright.networks" . | fromYaml -}}
{{- $installs := include "meshwright.isOn" (include "meshwright.values" . | fromJson).installCRDs -}}
{{- if not (and $installs $networks.tailscale) -}}
  {{- /* Tailscale's chart does not ask Helm to keep its CRDs, and every resource would go with them. */ -}}
  {{- $notes := dig "metadata" "annotations" dict (lookup "apiextensions.k8s.io/v1" "CustomResourceDefinition" "" "connectors.tailscale.com") -}}
  {{- if and (eq (get $notes "meta.helm.sh/release-name") .Release.Name) (not (hasKey $notes "helm.sh/resource-policy")) -}}
    {{- fail "this upgrade would delete the CRDs of Tailscale's chart: leave installCRDs and tailscale.enabled on for it" -}}
  {{- end -}}
{{- end -}}
{{- if $installs }}
{{- range $directory, $wanted := dict "crds" $networks.tailscale "netbird-crds" $networks.netbird }}
{{- if $wanted }}
{{- range $path, $_ := $.Files.Glob (printf "files/%s/*.yaml" $directory) }}
---
{{ $.Files.Get $path }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
