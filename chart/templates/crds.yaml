{{- /* A template, because Helm never upgrades what is in a chart's crds/ directory. */ -}}
{{- if eq ((include "meshwright.values" . | fromJson).installCRDs | toString | lower) "true" }}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
---
{{ $.Files.Get $path }}
{{- end }}
{{- end }}
