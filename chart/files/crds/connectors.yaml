# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: connectors.tailscale.com
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: tailscale.com
  scope: Cluster
  names:
    kind: Connector
    listKind: ConnectorList
    plural: connectors
    singular: connector
    categories:
      - meshwright
    shortNames:
      - cn
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: SubnetRoutes
          type: string
          jsonPath: .status.subnetRoutes
        - name: IsExitNode
          type: string
          jsonPath: .status.isExitNode
        - name: IsAppConnector
          type: string
          jsonPath: .status.isAppConnector
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type == "ConnectorReady")].reason
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type == "Ready")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A Connector runs tailnet devices in the cluster that act as a subnet router, an exit node, both of
            these, or an app connector.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`tailscale.com/v1alpha1`.'
            kind:
              type: string
              description: '`Connector`.'
            metadata:
              type: object
            spec:
              properties:
                subnetRouter:
                  properties:
                    advertiseRoutes:
                      description: IPv4 or IPv6 networks to offer, such as `10.40.0.0/14`, with no host bits set. They carry
                        traffic once an admin or the tailnet's policy has approved them.
                      items:
                        format: cidr
                        type: string
                      minItems: 1
                      type: array
                  required:
                    - advertiseRoutes
                  type: object
                  description: Lets the tailnet reach networks that the Connector's pods can reach.
                exitNode:
                  description: Offers to carry other devices' internet traffic. Off unless set.
                  type: boolean
                appConnector:
                  properties:
                    routes:
                      description: Networks to offer from the start, besides those learned by resolving the apps' domains.
                      items:
                        format: cidr
                        type: string
                      minItems: 1
                      type: array
                  type: object
                  description: Carries traffic for the domains that the tailnet's policy assigns to this Connector's tags.
                    `{}` is enough to turn it on. Headscale has no app connectors.
                hostname:
                  pattern: ^[a-z0-9][a-z0-9-]{0,61}[a-z0-9]$
                  type: string
                  description: The tailnet name of a single replica. Without this or `hostnamePrefix`, the first replica is
                    `<name>-connector` and further ones are `<name>-connector-<i>`.
                hostnamePrefix:
                  pattern: ^[a-z0-9][a-z0-9-]{0,61}$
                  type: string
                  description: Names the replicas `<prefix>-<i>` on the tailnet, counting from 0.
                replicas:
                  description: How many devices to run, each in its own pod, up to 100. 1 unless set.
                  format: int32
                  minimum: 0
                  type: integer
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
              type: object
              x-kubernetes-validations:
                - message: 'this Connector would do nothing: add subnetRouter or appConnector, or set exitNode to true'
                  rule: (has(self.subnetRouter) || (has(self.exitNode) && self.exitNode)) || has(self.appConnector)
                - message: 'appConnector cannot be combined with subnetRouter or exitNode: move it to a Connector of its own'
                  rule: '!(has(self.appConnector) && (has(self.subnetRouter) || (has(self.exitNode) && self.exitNode)))'
                - message: 'hostname names a single device: use hostnamePrefix for more than one replica'
                  rule: '!(has(self.hostname) && has(self.replicas) && self.replicas > 1)'
                - message: 'hostname and hostnamePrefix are both set: remove one of them'
                  rule: '!(has(self.hostname) && has(self.hostnamePrefix))'
                - message: 'tailnet is immutable: delete this Connector and create it again in the other tailnet'
                  rule: '(has(self.tailnet) ? self.tailnet : '''') == (has(oldSelf.tailnet) ? oldSelf.tailnet : '''')'
              description: What you want of this Connector.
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
                subnetRoutes:
                  type: string
                  description: The subnet router's routes, joined by commas.
                routesAwaitingApproval:
                  description: The routes that a device advertises, and the control server has not approved.
                  items:
                    type: string
                  type: array
                isExitNode:
                  description: Whether the devices offer to be exit nodes.
                  type: boolean
                isAppConnector:
                  description: Whether the devices are app connectors.
                  type: boolean
                hostname:
                  type: string
                  description: The first device's full name on the tailnet.
                tailnetIPs:
                  description: The first device's tailnet addresses.
                  items:
                    type: string
                  type: array
                devices:
                  description: The replicas that have joined the tailnet.
                  items:
                    properties:
                      hostname:
                        type: string
                        description: The device's full name on the tailnet.
                      tailnetIPs:
                        description: The device's tailnet addresses.
                        items:
                          type: string
                        type: array
                    type: object
                  type: array
              type: object
              description: What the operator last saw.
