# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: groups.netbird.io
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: netbird.io
  scope: Namespaced
  names:
    kind: Group
    listKind: GroupList
    plural: groups
    singular: group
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
          description: A Group creates a group in NetBird, and leaves its members to NetBird.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`netbird.io/v1alpha1`.'
            kind:
              type: string
              description: '`Group`.'
            metadata:
              type: object
            spec:
              properties:
                name:
                  description: The group's name in NetBird. No other group may have it.
                  minLength: 1
                  type: string
              required:
                - name
              type: object
              description: What you want of this Group.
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
                groupID:
                  type: string
                  description: The group's ID in NetBird.
              type: object
              description: What the operator last saw.
              default:
                observedGeneration: -1
