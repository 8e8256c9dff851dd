{{/* The operator's environment. A name appears once, since server-side apply refuses duplicates; extraEnv wins. */}}
{{- define "meshwright.env" -}}
{{- $values := include "meshwright.values" . | fromJson -}}
{{- $settings := dict
  "OPERATOR_LOGGING" $values.operatorConfig.logging
  "OPERATOR_LOGIN_SERVER" (trim $values.loginServer)
  "OPERATOR_INGRESS_CLASS_NAME" $values.ingressClass.name
  "OPERATOR_SERVICE_ACCOUNT_NAME" (include "meshwright.fullname" .)
  "PROXY_IMAGE" (include "meshwright.image" $values.proxyConfig.image)
  "PROXY_TAGS" (include "meshwright.proxyTags" $values.proxyConfig.defaultTags)
  "PROXY_FIREWALL_MODE" $values.proxyConfig.firewallMode
  "PROXY_DEFAULT_CLASS" $values.proxyConfig.defaultProxyClass
  "PROXY_IMAGE_PULL_SECRETS" (include "meshwright.pullSecretNames" $values | fromJsonArray | join ",")
  "MESHWRIGHT_ADOPT_AT_ONCE" (include "meshwright.text" $values.migration.restartsAtOnce)
  "MESHWRIGHT_APPROVE_ROUTES" (join "," $values.connectors.approveRoutes)
  "MESHWRIGHT_POLL_SECONDS" (include "meshwright.text" $values.healing.pollSeconds)
  "MESHWRIGHT_RUNNER" $values.runner.mode
  "MESHWRIGHT_WORKERS" (include "meshwright.text" $values.runner.workers)
-}}
{{- if include "meshwright.isOn" $values.coreDNS.manage -}}
  {{- $_ := set $settings "COREDNS_CONFIG_MAP" (printf "%s/%s" $values.coreDNS.namespace $values.coreDNS.configMap) -}}
{{- end -}}
{{- with include "meshwright.apiProxyMode" $values -}}
  {{- $_ := set $settings "API_PROXY_MODE" . -}}
  {{- $_ := set $settings "API_PROXY_GROUP" (include "meshwright.apiProxyGroup" $values) -}}
{{- end -}}
{{- $own := dict -}}
{{- range $name, $value := merge $settings (include "meshwright.networks" . | fromYaml).env ((include "meshwright.credentials" . | fromYaml).env | default dict) -}}
  {{- if $value -}}
    {{- /* Kubernetes would expand $(NAME) and $$. */ -}}
    {{- $_ := set $own $name (dict "name" $name "value" (replace "$" "$$" $value)) -}}
  {{- end -}}
{{- end -}}
{{- range $name, $field := dict "OPERATOR_NAMESPACE" "metadata.namespace" "POD_NAME" "metadata.name" "POD_IP" "status.podIP" -}}
  {{- $_ := set $own $name (dict "name" $name "valueFrom" (dict "fieldRef" (dict "fieldPath" $field))) -}}
{{- end -}}
{{- range $values.operatorConfig.extraEnv -}}
  {{- $_ := unset $own .name -}}
  {{- if not (kindIs "invalid" .value) -}}
    {{- $_ := set . "value" (include "meshwright.text" .value) -}}
  {{- end -}}
{{- end -}}
{{- $env := list -}}
{{- range $own }}{{ $env = append $env . }}{{ end -}}
{{- concat $env $values.operatorConfig.extraEnv | toYaml -}}
{{- end -}}

{{/* Takes the values, and gives auth, noauth or nothing. */}}
{{- define "meshwright.apiProxyMode" -}}
{{- get (dict "true" "auth" "noauth" "noauth") (toString .apiServerProxyConfig.mode) -}}
{{- end -}}

{{- define "meshwright.apiProxyGroup" -}}
{{- $name := printf "%s-api" (trim .operatorConfig.hostname | lower) -}}
{{- if not (regexMatch "^[a-z0-9][a-z0-9-]{0,62}$" $name) -}}
  {{- fail (printf "operatorConfig.hostname is %q: use up to 59 letters, digits and dashes" .operatorConfig.hostname) -}}
{{- end -}}
{{- $name -}}
{{- end -}}

{{/* Takes a list or a comma string, and gives a comma string without spaces. */}}
{{- define "meshwright.proxyTags" -}}
{{- $tags := regexSplit `[\s,]+` (join "," .) -1 | compact | uniq -}}
{{- range $tags -}}
  {{- if not (regexMatch "^tag:[a-zA-Z][a-zA-Z0-9-]*$" .) -}}
    {{- fail (printf "proxyConfig.defaultTags has %q: write tag: and then a letter and any letters, digits or dashes, as in tag:k8s" .) -}}
  {{- end -}}
{{- end -}}
{{- join "," $tags -}}
{{- end -}}

{{- define "meshwright.pullSecretNames" -}}
{{- $names := list -}}
{{- range .imagePullSecrets -}}
  {{- if kindIs "string" . }}{{ $names = append $names . }}{{ else }}{{ $names = append $names .name }}{{ end -}}
{{- end -}}
{{- compact $names | uniq | toJson -}}
{{- end -}}

{{/* Our figures for a resource apply only if the user gives none: a mix could put the request above the limit. */}}
{{- define "meshwright.resources" -}}
{{- $requests := include "meshwright.stringMap" .operatorConfig.resources.requests | fromYaml -}}
{{- $limits := include "meshwright.stringMap" .operatorConfig.resources.limits | fromYaml -}}
{{- if not (or $requests.cpu $limits.cpu) -}}
  {{- $_ := set $requests "cpu" "50m" -}}
{{- end -}}
{{- if not (or $requests.memory $limits.memory) -}}
  {{- $_ := set $requests "memory" "192Mi" -}}
  {{- $_ := set $limits "memory" (eq .runner.mode "stock" | ternary "1Gi" "256Mi") -}}
{{- end -}}
{{- dict "requests" $requests "limits" $limits | toYaml -}}
{{- end -}}
