{{- /* A template, because Helm never upgrades what is in a chart's crds/ directory. */ -}}
{{- if include "meshwright.isOn" (include "meshwright.values" . | fromJson).installCRDs }}
{{- range $path, $_ := .Files.Glob "files/crds/*.yaml" }}
---
{{ $.Files.Get $path }}
{{- end }}
{{- end }}
