# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: peerrelays.tailscale.com
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: tailscale.com
  scope: Cluster
  names:
    kind: PeerRelay
    listKind: PeerRelayList
    plural: peerrelays
    singular: peerrelay
    categories:
      - meshwright
    shortNames:
      - pr
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Endpoints
          type: string
          jsonPath: .status.endpoints[*].address
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type == "PeerRelayReady")].reason
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type == "Ready")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A PeerRelay runs tailnet devices, each behind a UDP load balancer of its own, that carry traffic between
            peers with no direct path.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`tailscale.com/v1alpha1`.'
            kind:
              type: string
              description: '`PeerRelay`.'
            metadata:
              type: object
            spec:
              properties:
                hostnamePrefix:
                  pattern: ^[a-z0-9][a-z0-9-]{0,61}$
                  type: string
                  description: Names the replicas `<prefix>-<i>` on the tailnet, counting from 0. `metadata.name` unless set.
                replicas:
                  description: How many devices to run, each in its own pod, up to 100. 1 unless set.
                  format: int32
                  minimum: 0
                  type: integer
                  default: 1
                service:
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      description: More annotations for each Service. They win over the operator's defaults for clouds.
                      type: object
                  type: object
                  description: Settings for the LoadBalancer Service in front of each replica.
                aws:
                  properties:
                    elasticIPs:
                      description: One entry for each replica, in order; spare ones are fine. A load balancer reaches only
                        pods in its subnet's zone, so keep the pods there with a ProxyClass.
                      items:
                        properties:
                          allocationID:
                            description: The Elastic IP's allocation.
                            pattern: ^eipalloc-[0-9a-f]+$
                            type: string
                          subnetID:
                            description: The public subnet for the load balancer.
                            pattern: ^subnet-[0-9a-f]+$
                            type: string
                        required:
                          - allocationID
                          - subnetID
                        type: object
                      minItems: 1
                      type: array
                  required:
                    - elasticIPs
                  type: object
                  description: Fixed addresses, through the AWS Load Balancer Controller.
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
                - message: 'aws.elasticIPs needs an entry for each replica: add entries, or lower replicas'
                  rule: '!has(self.aws) || size(self.aws.elasticIPs) >= self.replicas'
                - message: 'tailnet is immutable: delete this PeerRelay and create it again in the other tailnet'
                  rule: '(has(self.tailnet) ? self.tailnet : '''') == (has(oldSelf.tailnet) ? oldSelf.tailnet : '''')'
              description: What you want of this PeerRelay.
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
                endpoints:
                  description: Where peers reach the replicas. A replica is listed once for each of its addresses.
                  items:
                    properties:
                      replica:
                        description: The replica's number, from 0.
                        format: int32
                        type: integer
                      address:
                        description: An address of the replica's load balancer.
                        type: string
                      port:
                        description: The UDP port at that address.
                        format: int32
                        type: integer
                    required:
                      - replica
                      - address
                      - port
                    type: object
                  type: array
              type: object
              description: What the operator last saw.
