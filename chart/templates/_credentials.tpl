{{/*
How the operator gets its credentials, as YAML: a `volume` source, its `mountPath`, the `env` that points there and,
if the chart is to hold them, a `secret`. Fails on values that do not add up to one way. Empty without Tailscale.
*/}}
{{- define "meshwright.credentials" -}}
{{- $values := include "meshwright.values" . | fromJson -}}
{{- $headscale := $values.headscale -}}
{{- if not (include "meshwright.isOn" $values.tailscale.enabled) -}}
{}
{{- else if or $headscale.url $headscale.apiKey $headscale.existingSecret.name -}}
  {{- if or $values.oauth.clientId $values.oauth.clientSecret $values.oauth.audience $values.oauthSecretVolume -}}
    {{- fail "credentials for both Headscale and Tailscale are set: remove either headscale, or oauth and oauthSecretVolume" -}}
  {{- end -}}
  {{- include "meshwright.headscaleCredentials" (list $headscale (include "meshwright.fullname" .)) -}}
{{- else if $values.oauthSecretVolume -}}
  {{- include "meshwright.oauthFiles" (omit $values.oauthSecretVolume "name") -}}
{{- else -}}
  {{- include "meshwright.oauthCredentials" $values.oauth -}}
{{- end -}}
{{- end -}}

{{- define "meshwright.headscaleCredentials" -}}
{{- $headscale := first . -}}
{{- $secret := $headscale.existingSecret -}}
{{- if not $headscale.url -}}
  {{- fail "a Headscale API key is set without headscale.url: add the server's address" -}}
{{- else if and $headscale.apiKey $secret.name -}}
  {{- fail "headscale.apiKey and headscale.existingSecret.name are both set: remove one of them" -}}
{{- else if not (or $headscale.apiKey $secret.name) -}}
  {{- fail "headscale.url is set without an API key: add headscale.apiKey or headscale.existingSecret.name" -}}
{{- end -}}
{{- $name := $secret.name | default (printf "%s-headscale" (last .)) -}}
mountPath: /headscale
env:
  HEADSCALE_URL: {{ trim $headscale.url | toJson }}
  HEADSCALE_API_KEY_FILE: /headscale/api_key
volume:
  secret:
    secretName: {{ toJson $name }}
    items:
      - key: {{ toJson $secret.key }}
        path: api_key
{{- with $headscale.apiKey }}
secret:
  name: {{ toJson $name }}
  data:
    {{ toJson $secret.key }}: {{ trim . | b64enc | quote }}
{{- end }}
{{- end -}}

{{- define "meshwright.oauthCredentials" -}}
{{- $id := include "meshwright.text" .clientId | trim -}}
{{- $secret := include "meshwright.text" .clientSecret | trim -}}
{{- if and $secret .audience -}}
  {{- fail "oauth.clientSecret and oauth.audience are both set: keep the secret for an OAuth client, or the audience for workload identity" -}}
{{- else if and (or $secret .audience) (not $id) -}}
  {{- fail "oauth.clientId is missing: oauth.clientSecret and oauth.audience each need it" -}}
{{- else if and $id (not (or $secret .audience)) -}}
  {{- fail "oauth.clientId is set alone: add oauth.clientSecret or oauth.audience, or remove it to use your own operator-oauth Secret" -}}
{{- end -}}
{{- if .audience -}}
mountPath: /var/run/secrets/tailscale/serviceaccount
env:
  CLIENT_ID: {{ toJson $id }}
volume:
  projected:
    sources:
      - serviceAccountToken:
          audience: {{ toJson .audience }}
          expirationSeconds: 3600
          path: token
{{- else -}}
{{ include "meshwright.oauthFiles" (dict "secret" (dict "secretName" "operator-oauth")) }}
{{- if $id }}
secret:
  name: operator-oauth
  data:
    client_id: {{ b64enc $id | quote }}
    client_secret: {{ b64enc $secret | quote }}
{{- end }}
{{- end -}}
{{- end -}}

{{/* Takes a volume source. */}}
{{- define "meshwright.oauthFiles" -}}
mountPath: /oauth
env:
  CLIENT_ID_FILE: /oauth/client_id
  CLIENT_SECRET_FILE: /oauth/client_secret
volume: {{ toJson . }}
{{- end -}}
