{{/*
Which networks are on, as YAML: `tailscale` and `netbird`, with the `namespaces` of NetBird's routers and the `env` that
tells the operator. Fails if neither is on.
*/}}
{{- define "meshwright.networks" -}}
{{- $values := include "meshwright.values" . | fromJson -}}
{{- $tailscale := include "meshwright.isOn" $values.tailscale.enabled -}}
{{- $netbird := include "meshwright.isOn" $values.netbird.enabled -}}
{{- if not (or $tailscale $netbird) -}}
  {{- fail "tailscale.enabled and netbird.enabled are both false: turn one of them on" -}}
{{- end -}}
{{- $namespaces := regexSplit `[\s,]+` (join "," $values.netbird.namespaces) -1 | compact | uniq | default (list .Release.Namespace) -}}
{{- range $namespaces -}}
  {{- if not (regexMatch "^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$" .) -}}
    {{- fail (printf "netbird.namespaces has %q, which is not a namespace's name: list each by name" .) -}}
  {{- end -}}
{{- end -}}
tailscale: {{ not (empty $tailscale) }}
netbird: {{ not (empty $netbird) }}
namespaces: {{ toJson $namespaces }}
env:
  MESHWRIGHT_TAILSCALE: {{ empty $tailscale | ternary "false" "" | quote }}
  {{- if $netbird }}
  NETBIRD_MANAGEMENT_URL: {{ trim $values.netbird.managementURL | required "netbird.managementURL is blank" | toJson }}
  NETBIRD_TOKEN_FILE: /netbird/token
  NETBIRD_NAMESPACES: {{ join "," $namespaces | toJson }}
  NETBIRD_CLIENT_IMAGE: {{ toJson $values.netbird.clientImage }}
  NETBIRD_FORWARDER_IMAGE: {{ toJson $values.netbird.forwarderImage }}
  {{- end }}
{{- end -}}
