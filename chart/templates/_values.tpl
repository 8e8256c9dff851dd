{{/* The values as JSON, with each empty or null one at its default. Templates read these, never .Values. */}}
{{- define "meshwright.values" -}}
{{- $values := deepCopy .Values -}}
{{- include "meshwright.fillDefaults" (list $values (.Files.Get "files/values-index.json" | fromJson)) -}}
{{- toJson $values -}}
{{- end -}}

{{/* Takes a section of the values and its node in the index, and changes the section in place. */}}
{{- define "meshwright.fillDefaults" -}}
{{- $section := first . -}}
{{- range $key, $node := (last .).keys -}}
  {{- $value := index $section $key -}}
  {{- if $node.keys -}}
    {{- $_ := set $section $key ($value | default dict) -}}
    {{- include "meshwright.fillDefaults" (list (index $section $key) $node) -}}
  {{- else if has (toJson $value) (list "null" `""`) -}}
    {{- $_ := set $section $key $node.default -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/* A line for each key that the chart does not know or does not use yet. Takes a section, its node and its path. */}}
{{- define "meshwright.unusedValues" -}}
{{- $known := (index . 1).keys -}}
{{- $prefix := index . 2 -}}
{{- range $key, $value := first . -}}
  {{- $node := index $known $key -}}
  {{- if not $node -}}
    {{- printf "\n- %s%s is unknown and was ignored. Check its spelling and indentation." $prefix $key -}}
  {{- else if $node.keys -}}
    {{- include "meshwright.unusedValues" (list $value $node (printf "%s%s." $prefix $key)) -}}
  {{- else if and $node.inert (not (kindIs "invalid" $value)) -}}
    {{- printf "\n- %s%s has no effect yet. %s" $prefix $key $node.inert -}}
  {{- end -}}
{{- end -}}
{{- end -}}

{{/* A scalar as it was typed. toString would turn 1234567 into 1.234567e+06. */}}
{{- define "meshwright.text" -}}
{{- kindIs "string" . | ternary . (toJson .) -}}
{{- end -}}

{{/* Takes a flag, which may be quoted, and gives nothing unless it is true. */}}
{{- define "meshwright.isOn" -}}
{{- if eq (toString . | lower) "true" }}on{{ end -}}
{{- end -}}

{{/* Labels or annotations as YAML, with every value a string and nulls left out. */}}
{{- define "meshwright.stringMap" -}}
{{- $strings := dict -}}
{{- range $key, $value := . -}}
  {{- if not (kindIs "invalid" $value) -}}
    {{- $_ := set $strings $key (include "meshwright.text" $value) -}}
  {{- end -}}
{{- end -}}
{{- toYaml $strings -}}
{{- end -}}
