# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: proxygrouppolicies.tailscale.com
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: tailscale.com
  scope: Namespaced
  names:
    kind: ProxyGroupPolicy
    listKind: ProxyGroupPolicyList
    plural: proxygrouppolicies
    singular: proxygrouppolicy
    categories:
      - meshwright
    shortNames:
      - pgp
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type == "ProxyGroupPolicyReady")].reason
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type == "Ready")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A ProxyGroupPolicy lists the ProxyGroups that its namespace may use. A namespace's policies add up,
            and one with none may use any group.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`tailscale.com/v1alpha1`.'
            kind:
              type: string
              description: '`ProxyGroupPolicy`.'
            metadata:
              type: object
            spec:
              properties:
                ingress:
                  description: The groups that the namespace's Ingresses and exposed Services may name.
                  items:
                    type: string
                  type: array
                egress:
                  description: The groups that the namespace's egress Services may name.
                  items:
                    type: string
                  type: array
              type: object
              description: What you want of this ProxyGroupPolicy.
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
