# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: networkrouters.netbird.io
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: netbird.io
  scope: Namespaced
  names:
    kind: NetworkRouter
    listKind: NetworkRouterList
    plural: networkrouters
    singular: networkrouter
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
          description: A NetworkRouter creates a NetBird network and runs its routing peers, which carry the traffic of NetworkEgresses
            and NetworkResources. It must be in one of the Helm value `netbird.namespaces`.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`netbird.io/v1alpha1`.'
            kind:
              type: string
              description: '`NetworkRouter`.'
            metadata:
              type: object
            spec:
              properties:
                dnsZoneRef:
                  properties:
                    name:
                      description: The zone's name in NetBird, which may differ from its domain.
                      type: string
                  required:
                    - name
                  type: object
                  description: The existing DNS zone that gets its NetworkResources' records.
                image:
                  description: The NetBird client's image, in place of `netbird.clientImage`.
                  type: string
                logLevel:
                  description: How much the NetBird client logs. `info` unless set.
                  type: string
                workloadOverride:
                  properties:
                    labels:
                      additionalProperties:
                        type: string
                      description: Labels for the Deployment and its disruption budget.
                      type: object
                    annotations:
                      additionalProperties:
                        type: string
                      description: Annotations for the same two objects.
                      type: object
                    replicas:
                      description: How many pods to run.
                      format: int32
                      minimum: 1
                      type: integer
                      default: 3
                    podTemplate:
                      description: A strategic merge patch for the pod template, whose containers are `netbird` and `kube-egress-forwarder`.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
                  description: Changes to the router's pods.
                namespaceSelector:
                  properties:
                    matchLabels:
                      additionalProperties:
                        type: string
                      description: Labels that a namespace must have.
                      type: object
                    matchExpressions:
                      description: Tests that its labels must all pass.
                      items:
                        properties:
                          key:
                            description: The label to look at.
                            type: string
                          operator:
                            description: How to test it.
                            enum:
                              - In
                              - NotIn
                              - Exists
                              - DoesNotExist
                            type: string
                          values:
                            description: What `In` and `NotIn` compare it with.
                            items:
                              type: string
                            type: array
                        required:
                          - key
                          - operator
                        type: object
                        x-kubernetes-validations:
                          - message: In and NotIn need values; Exists and DoesNotExist take none
                            rule: (self.operator in ['In', 'NotIn']) == (has(self.values) && size(self.values) > 0)
                      type: array
                  type: object
                  description: The namespaces whose NetworkEgresses and NetworkResources may use this router. All unless set.
              required:
                - dnsZoneRef
              type: object
              description: What you want of this NetworkRouter.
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
                networkID:
                  type: string
                  description: The network's ID in NetBird.
                routingPeerID:
                  type: string
                  description: The ID of the entry that makes the pods its routing peers.
              type: object
              description: What the operator last saw.
              default:
                observedGeneration: -1
