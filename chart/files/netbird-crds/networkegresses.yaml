# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: networkegresses.netbird.io
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: netbird.io
  scope: Namespaced
  names:
    kind: NetworkEgress
    listKind: NetworkEgressList
    plural: networkegresses
    singular: networkegress
    categories:
      - meshwright
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Router
          type: string
          jsonPath: .spec.networkRouterRef.name
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type == "Ready")].reason
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type == "Ready")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A NetworkEgress gives pods a Service of the same name that leads to a host on a NetBird network.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`netbird.io/v1alpha1`.'
            kind:
              type: string
              description: '`NetworkEgress`.'
            metadata:
              type: object
            spec:
              properties:
                networkRouterRef:
                  properties:
                    name:
                      description: The NetworkRouter's name.
                      type: string
                    namespace:
                      description: The NetworkRouter's namespace.
                      type: string
                  required:
                    - name
                    - namespace
                  type: object
                  description: The router whose pods carry the traffic.
                  x-kubernetes-validations:
                    - message: Value is immutable
                      rule: self == oldSelf
                target:
                  properties:
                    ip:
                      properties:
                        address:
                          description: One IPv4 or IPv6 address, neither loopback nor link-local.
                          type: string
                          x-kubernetes-validations:
                            - message: address must be a valid IPv4 or IPv6 address
                              rule: isIP(self)
                      required:
                        - address
                      type: object
                      description: The host, by address.
                    fqdn:
                      properties:
                        hostname:
                          description: A full name, which the router's NetBird client resolves.
                          pattern: ^([a-zA-Z0-9]([a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?\.)+[a-zA-Z]{2,}$
                          type: string
                      required:
                        - hostname
                      type: object
                      description: The host, by name.
                  type: object
                  x-kubernetes-validations:
                    - message: exactly one of ip or fqdn must be set
                      rule: '(has(self.ip) ? 1 : 0) + (has(self.fqdn) ? 1 : 0) == 1'
                  description: The host on the NetBird network.
                ports:
                  description: Up to 100 ports, each with a number and a name of its own.
                  items:
                    properties:
                      name:
                        description: The port's name in the Service.
                        maxLength: 15
                        minLength: 1
                        pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                        type: string
                      port:
                        description: The TCP port, on the Service and on the host.
                        format: int32
                        maximum: 65535
                        minimum: 1
                        type: integer
                    required:
                      - name
                      - port
                    type: object
                  maxItems: 100
                  minItems: 1
                  type: array
                  x-kubernetes-validations:
                    - message: each port number may be listed only once
                      rule: self.all(a, self.exists_one(b, a.port == b.port))
                    - message: each port name may be listed only once
                      rule: self.all(a, self.exists_one(b, a.name == b.name))
              required:
                - networkRouterRef
                - target
                - ports
              type: object
              description: What you want of this NetworkEgress.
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
              default:
                observedGeneration: -1
