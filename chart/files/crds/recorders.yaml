# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: recorders.tailscale.com
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: tailscale.com
  scope: Cluster
  names:
    kind: Recorder
    listKind: RecorderList
    plural: recorders
    singular: recorder
    categories:
      - meshwright
    shortNames:
      - rec
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: URL
          type: string
          jsonPath: .status.devices[?(@.url != "")].url
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type == "RecorderReady")].reason
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type == "Ready")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A Recorder runs tailnet devices that store recordings of sessions. Headscale has no recorders.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`tailscale.com/v1alpha1`.'
            kind:
              type: string
              description: '`Recorder`.'
            metadata:
              type: object
            spec:
              properties:
                enableUI:
                  description: Serves a player for the recordings over HTTPS, at each device's tailnet name. Off unless set.
                  type: boolean
                storage:
                  properties:
                    s3:
                      properties:
                        endpoint:
                          type: string
                          description: The service's host, such as `s3.eu-west-1.amazonaws.com`.
                        bucket:
                          type: string
                          description: A bucket that holds nothing else. Without one the Recorder does not start.
                        credentials:
                          properties:
                            secret:
                              properties:
                                name:
                                  type: string
                                  description: The Secret's name, in the operator's namespace.
                              type: object
                              description: A Secret whose entries become environment variables, such as `AWS_ACCESS_KEY_ID`
                                and `AWS_SECRET_ACCESS_KEY`.
                          type: object
                          description: Keys for the bucket. Leave this out if the ServiceAccount has a cloud role.
                      type: object
                      description: Amazon S3, or any service with its API.
                  type: object
                  description: Where recordings are kept. Without this they last only as long as the pod.
                replicas:
                  description: How many devices to run, each in its own pod, up to 100. 1 unless set.
                  format: int32
                  minimum: 0
                  type: integer
                  default: 1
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
                        container:
                          properties:
                            image:
                              type: string
                              description: The image to run, in place of `tailscale/tsrecorder`.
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
                          type: object
                          description: The container that runs tsrecorder.
                        serviceAccount:
                          properties:
                            name:
                              maxLength: 253
                              pattern: ^[a-z0-9]([a-z0-9-.]{0,61}[a-z0-9])?$
                              type: string
                              description: Its name; the Recorder's unless set. One that exists for another purpose is refused.
                            annotations:
                              additionalProperties:
                                type: string
                              description: Its annotations, such as the cloud role that may write to the bucket.
                              type: object
                          type: object
                          description: The ServiceAccount that the operator creates for the pods.
                      type: object
                      description: Settings for the Recorder's pods.
                  type: object
                  description: Settings for the Recorder's StatefulSet.
                tags:
                  description: Tags for the devices; `tag:k8s` unless set. An edit does not retag existing devices.
                  items:
                    pattern: ^tag:[a-zA-Z][a-zA-Z0-9-]*$
                    type: string
                  type: array
                tailnet:
                  type: string
                  description: The Tailnet that the devices join, in place of the operator's own. Fixed at creation.
              type: object
              x-kubernetes-validations:
                - message: 'nobody could watch the recordings: set enableUI to true, or add storage.s3'
                  rule: (has(self.enableUI) && self.enableUI) || (has(self.storage) && has(self.storage.s3))
                - message: 'several replicas need shared storage: add storage.s3, or lower replicas to 1'
                  rule: self.replicas <= 1 || (has(self.storage) && has(self.storage.s3))
                - message: 'tailnet is immutable: delete this Recorder and create it again in the other tailnet'
                  rule: '(has(self.tailnet) ? self.tailnet : '''') == (has(oldSelf.tailnet) ? oldSelf.tailnet : '''')'
              description: What you want of this Recorder.
            status:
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
                devices:
                  description: The replicas that have joined the tailnet.
                  items:
                    properties:
                      hostname:
                        description: The device's full name on the tailnet.
                        type: string
                      tailnetIPs:
                        description: The device's tailnet addresses.
                        items:
                          type: string
                        type: array
                      url:
                        type: string
                        description: The player's address, if `enableUI` is true.
                    required:
                      - hostname
                    type: object
                  type: array
              type: object
              description: What the operator last saw.
