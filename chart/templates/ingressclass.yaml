{{- $class := (include "meshwright.values" . | fromJson).ingressClass -}}
{{- if and (include "meshwright.networks" . | fromYaml).tailscale (include "meshwright.isOn" $class.enabled) -}}
{{- /* Never the default class, which would put every class-less Ingress on the tailnet. */ -}}
apiVersion: networking.k8s.io/v1
kind: IngressClass
metadata:
  name: {{ toJson $class.name }}
  labels: {{- include "meshwright.labels" . | nindent 4 }}
spec:
  controller: tailscale.com/ts-ingress
{{- end }}
