# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: setupkeys.netbird.io
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: netbird.io
  scope: Namespaced
  names:
    kind: SetupKey
    listKind: SetupKeyList
    plural: setupkeys
    singular: setupkey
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
          description: A SetupKey keeps a valid, reusable NetBird key in the Secret `setup-key-<name>`, under `setup-key`.
            It must be in one of the Helm value `netbird.namespaces`.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`netbird.io/v1alpha1`.'
            kind:
              type: string
              description: '`SetupKey`.'
            metadata:
              type: object
            spec:
              properties:
                name:
                  description: The key's name in NetBird. A change shows on the next key.
                  minLength: 1
                  type: string
                ephemeral:
                  description: Whether NetBird forgets the key's peers once they have been offline for a while.
                  type: boolean
                  x-kubernetes-validations:
                    - message: ephemeral is immutable
                      rule: self == oldSelf
                allowExtraDnsLabels:
                  description: Whether the key's peers may give themselves further DNS names.
                  type: boolean
                  x-kubernetes-validations:
                    - message: allowExtraDnsLabels is immutable
                      rule: self == oldSelf
                  default: false
                duration:
                  pattern: ^([0-9]+(\.[0-9]+)?(m|h))+$
                  type: string
                  description: How long each key lasts, such as `24h` or `1h30m`, from one minute to ten years. A key is replaced
                    when a third of this is left. Unset or zero, it never expires.
                  x-kubernetes-validations:
                    - message: duration is immutable
                      rule: self == oldSelf
                autoGroups:
                  description: The groups that the key's peers join.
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
                - name
                - ephemeral
              type: object
              description: What you want of this SetupKey.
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
                setupKeyID:
                  type: string
                  description: The current key's ID in NetBird.
              type: object
              description: What the operator last saw.
              default:
                observedGeneration: -1
