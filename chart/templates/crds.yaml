{{- /* A template, because Helm never upgrades what is in a chart's crds/ directory. */ -}}
{{- $networks := include "meshwright.networks" . | fromYaml -}}
{{- if include "meshwright.isOn" (include "meshwright.values" . | fromJson).installCRDs }}
{{- range $directory, $wanted := dict "crds" $networks.tailscale "netbird-crds" $networks.netbird }}
{{- if $wanted }}
{{- range $path, $_ := $.Files.Glob (printf "files/%s/*.yaml" $directory) }}
---
{{ $.Files.Get $path }}
{{- end }}
{{- end }}
{{- end }}
{{- end }}
