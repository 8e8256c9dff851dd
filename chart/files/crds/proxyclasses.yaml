# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: proxyclasses.tailscale.com
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: tailscale.com
  scope: Cluster
  names:
    kind: ProxyClass
    listKind: ProxyClassList
    plural: proxyclasses
    singular: proxyclass
    categories:
      - meshwright
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type == "ProxyClassReady")].reason
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type == "Ready")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A ProxyClass holds settings that many proxies share. A Connector, PeerRelay or ProxyGroup names one
            in `spec.proxyClass`, a Service or Ingress in the label or annotation `tailscale.com/proxy-class`.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`tailscale.com/v1alpha1`.'
            kind:
              type: string
              description: '`ProxyClass`.'
            metadata:
              type: object
            spec:
              properties:
                statefulSet:
                  properties:
                    labels:
                      additionalProperties:
                        maxLength: 63
                        pattern: ^(([a-zA-Z0-9][-._a-zA-Z0-9]*)?[a-zA-Z0-9])?$
                        type: string
                      description: More labels for the StatefulSet. They cannot override the operator's own.
                      type: object
                    annotations:
                      additionalProperties:
                        type: string
                      description: More annotations for the StatefulSet.
                      type: object
                    podPatch:
                      properties:
                        metadata:
                          properties:
                            labels:
                              additionalProperties:
                                maxLength: 63
                                pattern: ^(([a-zA-Z0-9][-._a-zA-Z0-9]*)?[a-zA-Z0-9])?$
                                type: string
                              description: As `pod.labels`, over which these win.
                              type: object
                            annotations:
                              additionalProperties:
                                type: string
                              description: As `pod.annotations`, over which these win.
                              type: object
                          type: object
                          description: More labels and annotations for the pods.
                        spec:
                          description: Any fields of a PodSpec. Containers, variables and volumes are matched by name, and
                            the container `tailscale` is the proxy's own.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                      description: 'Merged into the pod template last, for what `pod` has no field for: volumes, sidecars,
                        `hostNetwork`.'
                    pod:
                      properties:
                        imagePullSecrets:
                          description: Secrets in the operator's namespace that hold registry credentials.
                          items:
                            type: object
                            properties:
                              name:
                                type: string
                          type: array
                        nodeSelector:
                          additionalProperties:
                            type: string
                          description: Labels that a node needs to run the pods.
                          type: object
                        affinity:
                          type: object
                          properties:
                            nodeAffinity:
                              type: object
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      preference:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                                - key
                                                - operator
                                          matchFields:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                                - key
                                                - operator
                                      weight:
                                        type: integer
                                    required:
                                      - preference
                                      - weight
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  type: object
                                  properties:
                                    nodeSelectorTerms:
                                      type: array
                                      items:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                                - key
                                                - operator
                                          matchFields:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                                - key
                                                - operator
                                  required:
                                    - nodeSelectorTerms
                            podAffinity:
                              type: object
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      podAffinityTerm:
                                        type: object
                                        properties:
                                          topologyKey:
                                            type: string
                                          labelSelector:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                    - key
                                                    - operator
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                          matchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          mismatchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          namespaceSelector:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                    - key
                                                    - operator
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                          namespaces:
                                            type: array
                                            items:
                                              type: string
                                        required:
                                          - topologyKey
                                      weight:
                                        type: integer
                                    required:
                                      - podAffinityTerm
                                      - weight
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      topologyKey:
                                        type: string
                                      labelSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                                - key
                                                - operator
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      matchLabelKeys:
                                        type: array
                                        items:
                                          type: string
                                      mismatchLabelKeys:
                                        type: array
                                        items:
                                          type: string
                                      namespaceSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                                - key
                                                - operator
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      namespaces:
                                        type: array
                                        items:
                                          type: string
                                    required:
                                      - topologyKey
                            podAntiAffinity:
                              type: object
                              properties:
                                preferredDuringSchedulingIgnoredDuringExecution:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      podAffinityTerm:
                                        type: object
                                        properties:
                                          topologyKey:
                                            type: string
                                          labelSelector:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                    - key
                                                    - operator
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                          matchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          mismatchLabelKeys:
                                            type: array
                                            items:
                                              type: string
                                          namespaceSelector:
                                            type: object
                                            properties:
                                              matchExpressions:
                                                type: array
                                                items:
                                                  type: object
                                                  properties:
                                                    key:
                                                      type: string
                                                    operator:
                                                      type: string
                                                    values:
                                                      type: array
                                                      items:
                                                        type: string
                                                  required:
                                                    - key
                                                    - operator
                                              matchLabels:
                                                type: object
                                                additionalProperties:
                                                  type: string
                                          namespaces:
                                            type: array
                                            items:
                                              type: string
                                        required:
                                          - topologyKey
                                      weight:
                                        type: integer
                                    required:
                                      - podAffinityTerm
                                      - weight
                                requiredDuringSchedulingIgnoredDuringExecution:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      topologyKey:
                                        type: string
                                      labelSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                                - key
                                                - operator
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      matchLabelKeys:
                                        type: array
                                        items:
                                          type: string
                                      mismatchLabelKeys:
                                        type: array
                                        items:
                                          type: string
                                      namespaceSelector:
                                        type: object
                                        properties:
                                          matchExpressions:
                                            type: array
                                            items:
                                              type: object
                                              properties:
                                                key:
                                                  type: string
                                                operator:
                                                  type: string
                                                values:
                                                  type: array
                                                  items:
                                                    type: string
                                              required:
                                                - key
                                                - operator
                                          matchLabels:
                                            type: object
                                            additionalProperties:
                                              type: string
                                      namespaces:
                                        type: array
                                        items:
                                          type: string
                                    required:
                                      - topologyKey
                          description: Which nodes and neighbours the pods seek or avoid.
                        tolerations:
                          description: Node taints that the pods put up with.
                          items:
                            type: object
                            properties:
                              effect:
                                type: string
                              key:
                                type: string
                              operator:
                                type: string
                              tolerationSeconds:
                                type: integer
                              value:
                                type: string
                          type: array
                        labels:
                          additionalProperties:
                            maxLength: 63
                            pattern: ^(([a-zA-Z0-9][-._a-zA-Z0-9]*)?[a-zA-Z0-9])?$
                            type: string
                          description: More labels for the pods. They cannot override the operator's own.
                          type: object
                        annotations:
                          additionalProperties:
                            type: string
                          description: More annotations for the pods.
                          type: object
                        securityContext:
                          type: object
                          properties:
                            appArmorProfile:
                              type: object
                              properties:
                                type:
                                  type: string
                                localhostProfile:
                                  type: string
                              required:
                                - type
                            fsGroup:
                              type: integer
                            fsGroupChangePolicy:
                              type: string
                            runAsGroup:
                              type: integer
                            runAsNonRoot:
                              type: boolean
                            runAsUser:
                              type: integer
                            seLinuxChangePolicy:
                              type: string
                            seLinuxOptions:
                              type: object
                              properties:
                                level:
                                  type: string
                                role:
                                  type: string
                                type:
                                  type: string
                                user:
                                  type: string
                            seccompProfile:
                              type: object
                              properties:
                                type:
                                  type: string
                                localhostProfile:
                                  type: string
                              required:
                                - type
                            supplementalGroups:
                              type: array
                              items:
                                type: integer
                            supplementalGroupsPolicy:
                              type: string
                            sysctls:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                                required:
                                  - name
                                  - value
                            windowsOptions:
                              type: object
                              properties:
                                gmsaCredentialSpec:
                                  type: string
                                gmsaCredentialSpecName:
                                  type: string
                                hostProcess:
                                  type: boolean
                                runAsUserName:
                                  type: string
                          description: Security settings for the pod as a whole.
                        tailscaleContainer:
                          properties:
                            image:
                              type: string
                              description: The image to run, in place of the chart's `proxyConfig.image`.
                            imagePullPolicy:
                              enum:
                                - Always
                                - Never
                                - IfNotPresent
                              type: string
                              description: When the node pulls the image.
                            env:
                              description: More environment variables. They come after the operator's, and win on a shared
                                name.
                              items:
                                properties:
                                  name:
                                    description: The variable's name.
                                    pattern: ^[-._a-zA-Z][-._a-zA-Z0-9]*$
                                    type: string
                                  value:
                                    description: Its value. Kubernetes replaces `$(NAME)` with an earlier variable; `$$` gives
                                      `$`.
                                    type: string
                                required:
                                  - name
                                type: object
                              type: array
                            resources:
                              type: object
                              properties:
                                claims:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        type: string
                                    required:
                                      - name
                                limits:
                                  type: object
                                  additionalProperties:
                                    anyOf:
                                      - type: integer
                                      - type: string
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                requests:
                                  type: object
                                  additionalProperties:
                                    anyOf:
                                      - type: integer
                                      - type: string
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              description: The container's requests and limits.
                            securityContext:
                              type: object
                              properties:
                                allowPrivilegeEscalation:
                                  type: boolean
                                appArmorProfile:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                    localhostProfile:
                                      type: string
                                  required:
                                    - type
                                capabilities:
                                  type: object
                                  properties:
                                    add:
                                      type: array
                                      items:
                                        type: string
                                    drop:
                                      type: array
                                      items:
                                        type: string
                                privileged:
                                  type: boolean
                                procMount:
                                  type: string
                                readOnlyRootFilesystem:
                                  type: boolean
                                runAsGroup:
                                  type: integer
                                runAsNonRoot:
                                  type: boolean
                                runAsUser:
                                  type: integer
                                seLinuxOptions:
                                  type: object
                                  properties:
                                    level:
                                      type: string
                                    role:
                                      type: string
                                    type:
                                      type: string
                                    user:
                                      type: string
                                seccompProfile:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                    localhostProfile:
                                      type: string
                                  required:
                                    - type
                                windowsOptions:
                                  type: object
                                  properties:
                                    gmsaCredentialSpec:
                                      type: string
                                    gmsaCredentialSpecName:
                                      type: string
                                    hostProcess:
                                      type: boolean
                                    runAsUserName:
                                      type: string
                              description: Replaces the operator's security context for this container, whole.
                            debug:
                              properties:
                                enable:
                                  type: boolean
                                  description: Serves `/debug/metrics` and `/debug/pprof/` on port 9001 of the pod. Follows
                                    `metrics.enable` unless set.
                              type: object
                              description: tailscaled's debug endpoints. They exist in `tailscaleContainer` only.
                          type: object
                          description: The container that runs tailscaled.
                        tailscaleInitContainer:
                          properties:
                            image:
                              type: string
                              description: The image to run, in place of the chart's `proxyConfig.image`.
                            imagePullPolicy:
                              enum:
                                - Always
                                - Never
                                - IfNotPresent
                              type: string
                              description: When the node pulls the image.
                            env:
                              description: More environment variables. They come after the operator's, and win on a shared
                                name.
                              items:
                                properties:
                                  name:
                                    description: The variable's name.
                                    pattern: ^[-._a-zA-Z][-._a-zA-Z0-9]*$
                                    type: string
                                  value:
                                    description: Its value. Kubernetes replaces `$(NAME)` with an earlier variable; `$$` gives
                                      `$`.
                                    type: string
                                required:
                                  - name
                                type: object
                              type: array
                            resources:
                              type: object
                              properties:
                                claims:
                                  type: array
                                  items:
                                    type: object
                                    properties:
                                      name:
                                        type: string
                                      request:
                                        type: string
                                    required:
                                      - name
                                limits:
                                  type: object
                                  additionalProperties:
                                    anyOf:
                                      - type: integer
                                      - type: string
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                                requests:
                                  type: object
                                  additionalProperties:
                                    anyOf:
                                      - type: integer
                                      - type: string
                                    x-kubernetes-int-or-string: true
                                    pattern: ^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$
                              description: The container's requests and limits.
                            securityContext:
                              type: object
                              properties:
                                allowPrivilegeEscalation:
                                  type: boolean
                                appArmorProfile:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                    localhostProfile:
                                      type: string
                                  required:
                                    - type
                                capabilities:
                                  type: object
                                  properties:
                                    add:
                                      type: array
                                      items:
                                        type: string
                                    drop:
                                      type: array
                                      items:
                                        type: string
                                privileged:
                                  type: boolean
                                procMount:
                                  type: string
                                readOnlyRootFilesystem:
                                  type: boolean
                                runAsGroup:
                                  type: integer
                                runAsNonRoot:
                                  type: boolean
                                runAsUser:
                                  type: integer
                                seLinuxOptions:
                                  type: object
                                  properties:
                                    level:
                                      type: string
                                    role:
                                      type: string
                                    type:
                                      type: string
                                    user:
                                      type: string
                                seccompProfile:
                                  type: object
                                  properties:
                                    type:
                                      type: string
                                    localhostProfile:
                                      type: string
                                  required:
                                    - type
                                windowsOptions:
                                  type: object
                                  properties:
                                    gmsaCredentialSpec:
                                      type: string
                                    gmsaCredentialSpecName:
                                      type: string
                                    hostProcess:
                                      type: boolean
                                    runAsUserName:
                                      type: string
                              description: Replaces the operator's security context for this container, whole.
                            debug:
                              properties:
                                enable:
                                  type: boolean
                                  description: Serves `/debug/metrics` and `/debug/pprof/` on port 9001 of the pod. Follows
                                    `metrics.enable` unless set.
                              type: object
                              description: tailscaled's debug endpoints. They exist in `tailscaleContainer` only.
                          type: object
                          description: The init container that turns on IP forwarding.
                        nodeName:
                          type: string
                          description: Pins the pods to this node, bypassing the scheduler.
                        topologySpreadConstraints:
                          description: How the pods spread over nodes or zones.
                          items:
                            type: object
                            properties:
                              maxSkew:
                                type: integer
                              topologyKey:
                                type: string
                              whenUnsatisfiable:
                                type: string
                              labelSelector:
                                type: object
                                properties:
                                  matchExpressions:
                                    type: array
                                    items:
                                      type: object
                                      properties:
                                        key:
                                          type: string
                                        operator:
                                          type: string
                                        values:
                                          type: array
                                          items:
                                            type: string
                                      required:
                                        - key
                                        - operator
                                  matchLabels:
                                    type: object
                                    additionalProperties:
                                      type: string
                              matchLabelKeys:
                                type: array
                                items:
                                  type: string
                              minDomains:
                                type: integer
                              nodeAffinityPolicy:
                                type: string
                              nodeTaintsPolicy:
                                type: string
                            required:
                              - maxSkew
                              - topologyKey
                              - whenUnsatisfiable
                          type: array
                        priorityClassName:
                          type: string
                          description: The pods' PriorityClass.
                        dnsPolicy:
                          enum:
                            - ClusterFirstWithHostNet
                            - ClusterFirst
                            - Default
                            - None
                          type: string
                          description: Where the pods get their resolver settings. `None` takes them from `dnsConfig` alone.
                        dnsConfig:
                          type: object
                          properties:
                            nameservers:
                              type: array
                              items:
                                type: string
                            options:
                              type: array
                              items:
                                type: object
                                properties:
                                  name:
                                    type: string
                                  value:
                                    type: string
                            searches:
                              type: array
                              items:
                                type: string
                          description: Name servers, search domains and resolver options, added to those of `dnsPolicy`.
                      type: object
                      description: Settings for the proxy's pods.
                  type: object
                  description: Settings for each proxy's StatefulSet.
                metrics:
                  properties:
                    enable:
                      description: Serves `/metrics` on port 9002 of each pod, behind a Service in the operator's namespace.
                        Also serves `/debug/metrics` on port 9001, unless `tailscaleContainer.debug.enable` is false.
                      type: boolean
                    serviceMonitor:
                      properties:
                        enable:
                          description: Creates the ServiceMonitor, if the cluster has that kind.
                          type: boolean
                        labels:
                          additionalProperties:
                            maxLength: 63
                            pattern: ^(([a-zA-Z0-9][-._a-zA-Z0-9]*)?[a-zA-Z0-9])?$
                            type: string
                          description: More labels for the ServiceMonitor, such as the one that your Prometheus selects on.
                          type: object
                      required:
                        - enable
                      type: object
                      description: A Prometheus Operator ServiceMonitor for each proxy.
                  required:
                    - enable
                  type: object
                  x-kubernetes-validations:
                    - message: 'a ServiceMonitor needs metrics to scrape: set metrics.enable to true, or serviceMonitor.enable
                        to false'
                      rule: self.enable || !(has(self.serviceMonitor) && self.serviceMonitor.enable)
                  description: Prometheus metrics from the proxies. Egress proxies, and Ingress proxies that forward cluster
                    traffic, serve none.
                tailscale:
                  properties:
                    acceptRoutes:
                      type: boolean
                      description: Lets the proxies use routes that other devices advertise. Off unless set.
                    userspace:
                      description: Runs the proxies without privileges, so that they pass the Pod Security level `restricted`.
                        What needs the kernel, such as an egress or a Service's UDP port, is refused. Off unless set.
                      type: boolean
                  type: object
                  description: How the proxies behave on the tailnet.
                tailscaledConfig:
                  properties:
                    acceptRoutes:
                      type: string
                      description: '`"true"` or `"false"`: the same switch as `tailscale.acceptRoutes`, as a string.'
                  type: object
                  x-kubernetes-validations:
                    - message: acceptRoutes must be "true" or "false", in lower case
                      rule: '!has(self.acceptRoutes) || self.acceptRoutes in [''true'', ''false'']'
                  description: Another spelling of `tailscale`. Where both are set they must agree.
                staticEndpoints:
                  properties:
                    nodePort:
                      properties:
                        ports:
                          description: The ranges from which node ports are taken.
                          items:
                            properties:
                              port:
                                description: The first port of the range.
                                maximum: 65535
                                minimum: 1
                                type: integer
                              endPort:
                                maximum: 65535
                                minimum: 0
                                type: integer
                                description: The last port of the range. Absent or 0, the range is `port` alone.
                            required:
                              - port
                            type: object
                            x-kubernetes-validations:
                              - message: 'endPort is below port: swap them, or remove endPort for a single port'
                                rule: '!has(self.endPort) || self.endPort == 0 || self.endPort >= self.port'
                          minItems: 1
                          type: array
                        selector:
                          additionalProperties:
                            type: string
                          description: Labels of the nodes whose external addresses to use.
                          type: object
                      required:
                        - ports
                      type: object
                      description: Endpoints made of nodes' external addresses and node ports.
                  required:
                    - nodePort
                  type: object
                  description: Fixed addresses at which peers reach a ProxyGroup's replicas directly.
                useLetsEncryptStagingEnvironment:
                  description: Has Ingress proxies take their certificates from Let's Encrypt's staging service, whose rate
                    limits are higher and which browsers do not trust.
                  type: boolean
              type: object
              x-kubernetes-validations:
                - message: 'tailscale.acceptRoutes and tailscaledConfig.acceptRoutes disagree: remove one of them'
                  rule: '!(has(self.tailscale) && has(self.tailscale.acceptRoutes) && has(self.tailscaledConfig) && has(self.tailscaledConfig.acceptRoutes))
                    || self.tailscale.acceptRoutes == (self.tailscaledConfig.acceptRoutes == ''true'')'
              description: What you want of this ProxyClass.
            status:
              description: What the operator last saw.
              properties:
                conditions:
                  description: The operator's latest findings. `Ready` sums them up; a false one names the cause and the remedy.
                  items:
                    type: object
                    properties:
                      lastTransitionTime:
                        type: string
                        format: date-time
                      message:
                        type: string
                      reason:
                        type: string
                      status:
                        type: string
                      type:
                        type: string
                      observedGeneration:
                        type: integer
                    required:
                      - lastTransitionTime
                      - message
                      - reason
                      - status
                      - type
                  type: array
                  x-kubernetes-list-map-keys:
                    - type
                  x-kubernetes-list-type: map
                observedGeneration:
                  type: integer
                  description: The `metadata.generation` that this status is about.
                  format: int64
              type: object
