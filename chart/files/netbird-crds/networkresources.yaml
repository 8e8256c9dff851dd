# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: networkresources.netbird.io
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: netbird.io
  scope: Namespaced
  names:
    kind: NetworkResource
    listKind: NetworkResourceList
    plural: networkresources
    singular: networkresource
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
          description: A NetworkResource offers a Service to NetBird's peers, by address and under a DNS name.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`netbird.io/v1alpha1`.'
            kind:
              type: string
              description: '`NetworkResource`.'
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
                  description: The router through which peers reach the Service.
                  x-kubernetes-validations:
                    - message: Value is immutable
                      rule: self == oldSelf
                serviceRef:
                  properties:
                    name:
                      description: Its name, in this namespace.
                      type: string
                      default: ''
                  type: object
                  description: A Service of type ClusterIP that is not headless.
                groups:
                  description: The groups by which policies can name the resource.
                  items:
                    properties:
                      id:
                        type: string
                        description: The ID of a group in NetBird.
                      name:
                        type: string
                        description: The name of a group in NetBird.
                      localRef:
                        properties:
                          name:
                            description: Its name, in this namespace.
                            type: string
                            default: ''
                        type: object
                        description: A Group object.
                    type: object
                    x-kubernetes-validations:
                      - message: Exactly one of id, name, or localRef must be set
                        rule: (has(self.id)?1:0)+(has(self.name)?1:0)+(has(self.localRef)?1:0)==1
                  type: array
              required:
                - networkRouterRef
                - serviceRef
              type: object
              description: What you want of this NetworkResource.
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
                  description: The network that holds the resource.
                resourceID:
                  type: string
                  description: The resource's ID in NetBird.
                dnsZoneID:
                  type: string
                  description: The zone that holds the record.
                dnsRecordID:
                  type: string
                  description: The record's ID in NetBird.
              type: object
              description: What the operator last saw.
              default:
                observedGeneration: -1
