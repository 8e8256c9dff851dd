{{- $values := include "meshwright.values" . | fromJson -}}
{{- $operator := $values.operatorConfig -}}
{{- $credentials := include "meshwright.credentials" . | fromYaml -}}
{{- $networks := include "meshwright.networks" . | fromYaml -}}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "meshwright.metadata" . | nindent 2 }}
  {{- with mergeOverwrite $operator.annotations $values.annotations }}
  annotations: {{- include "meshwright.stringMap" . | nindent 4 }}
  {{- end }}
spec:
  replicas: {{ if include "meshwright.isOn" $values.suspend }}0{{ else }}{{ int $operator.replicas }}{{ end }}
  {{- /*
  The Lease allows one leader, and a pod is ready without holding it, so old and new pods may overlap.
  Several replicas give one up first, in case anti-affinity leaves no node for an extra pod.
  */}}
  strategy:
    type: RollingUpdate
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: {{ gt (int $operator.replicas) 1 | ternary 1 0 }}
  selector:
    matchLabels: {{- include "meshwright.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      {{- $labels := mergeOverwrite $operator.podLabels (include "meshwright.labels" . | fromYaml) }}
      labels: {{- include "meshwright.stringMap" $labels | nindent 8 }}
      {{- with $operator.podAnnotations }}
      annotations: {{- include "meshwright.stringMap" . | nindent 8 }}
      {{- end }}
    spec:
      {{- include "meshwright.podSettings" . | nindent 6 }}
      containers:
        - name: operator
          {{- include "meshwright.containerSettings" . | nindent 10 }}
          env: {{- include "meshwright.env" . | nindent 12 }}
          ports:
            - name: metrics
              containerPort: 8080
            - name: health
              containerPort: 6789
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 1
            failureThreshold: 300
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 20
            timeoutSeconds: 5
          volumeMounts:
            - name: tmp
              mountPath: /tmp
            {{- if $networks.tailscale }}
            - name: credentials
              mountPath: {{ $credentials.mountPath }}
              readOnly: true
            {{- end }}
            {{- if $networks.netbird }}
            - name: netbird-token
              mountPath: /netbird
              readOnly: true
            {{- end }}
      volumes:
        - name: tmp
          # The SDK writes several files for each run, which on a disk costs more than the run.
          emptyDir: {medium: Memory}
        {{- if $networks.tailscale }}
        - name: credentials
          {{- toYaml $credentials.volume | nindent 10 }}
        {{- end }}
        {{- if $networks.netbird }}
        - name: netbird-token
          secret:
            secretName: {{ toJson $values.netbird.tokenSecret.name }}
            items: [{key: {{ toJson $values.netbird.tokenSecret.key }}, path: token}]
            # Without it the pod still starts, and each object that needs the token says so.
            optional: true
        {{- end }}
