# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: proxygroups.tailscale.com
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: tailscale.com
  scope: Cluster
  names:
    kind: ProxyGroup
    listKind: ProxyGroupList
    plural: proxygroups
    singular: proxygroup
    categories:
      - meshwright
    shortNames:
      - pg
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Type
          type: string
          jsonPath: .spec.type
        - name: URL
          type: string
          jsonPath: .status.url
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type == "ProxyGroupReady")].reason
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type == "Ready")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A ProxyGroup runs replicas that serve every Service or Ingress which names it in the annotation `tailscale.com/proxy-group`,
            or that serve the Kubernetes API.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`tailscale.com/v1alpha1`.'
            kind:
              type: string
              description: '`ProxyGroup`.'
            metadata:
              type: object
            spec:
              properties:
                type:
                  description: 'What the replicas carry: traffic to the tailnet, from it, or from it to the Kubernetes API.
                    Fixed at creation.'
                  enum:
                    - egress
                    - ingress
                    - kube-apiserver
                  type: string
                  x-kubernetes-validations:
                    - message: 'type is immutable: create another ProxyGroup'
                      rule: self == oldSelf
                replicas:
                  description: How many devices to run, each in its own pod, up to 100. 2 unless set.
                  format: int32
                  minimum: 0
                  type: integer
                hostnamePrefix:
                  pattern: ^[a-z0-9][a-z0-9-]{0,61}$
                  type: string
                  description: Names the replicas `<prefix>-<i>` on the tailnet, counting from 0. `metadata.name` unless set.
                kubeAPIServer:
                  properties:
                    mode:
                      description: '`auth` impersonates the caller''s tailnet identity, and needs the Helm value `apiServerProxyConfig.allowImpersonation`.
                        `noauth` passes on the caller''s own credentials. `auth` unless set.'
                      enum:
                        - auth
                        - noauth
                      type: string
                    hostname:
                      pattern: ^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$
                      type: string
                      description: The name of the Tailscale Service that clients call. `metadata.name` unless set.
                  type: object
                  description: Settings for the type `kube-apiserver`.
                tags:
                  description: Tags for the devices, in place of the chart's `proxyConfig.defaultTags`. An edit reaches the
                    devices that exist.
                  items:
                    pattern: ^tag:[a-zA-Z][a-zA-Z0-9-]*$
                    type: string
                  type: array
                proxyClass:
                  type: string
                  description: The ProxyClass that shapes the pods. They wait until it is ready.
                tailnet:
                  type: string
                  description: The Tailnet that the devices join, in place of the operator's own. Fixed at creation.
              required:
                - type
              type: object
              x-kubernetes-validations:
                - message: 'tailnet is immutable: delete this ProxyGroup and create it again in the other tailnet'
                  rule: '(has(self.tailnet) ? self.tailnet : '''') == (has(oldSelf.tailnet) ? oldSelf.tailnet : '''')'
              description: What you want of this ProxyGroup.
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
                        description: The device's name on the tailnet.
                        type: string
                      tailnetIPs:
                        description: The device's tailnet addresses.
                        items:
                          type: string
                        type: array
                      staticEndpoints:
                        description: The fixed addresses at which peers reach the device.
                        items:
                          type: string
                        type: array
                    required:
                      - hostname
                    type: object
                  type: array
                url:
                  type: string
                  description: Where a `kube-apiserver` group answers, once it does.
              type: object
              description: What the operator last saw.
