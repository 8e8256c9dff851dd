# Generated from plugins/plugin_utils/models by `python -m codegen`. Do not edit.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: tailnets.tailscale.com
  annotations:
    helm.sh/resource-policy: keep
spec:
  group: tailscale.com
  scope: Cluster
  names:
    kind: Tailnet
    listKind: TailnetList
    plural: tailnets
    singular: tailnet
    categories:
      - meshwright
    shortNames:
      - tn
  versions:
    - name: v1alpha1
      served: true
      storage: true
      subresources:
        status: {}
      additionalPrinterColumns:
        - name: Status
          type: string
          jsonPath: .status.conditions[?(@.type == "TailnetReady")].reason
        - name: Ready
          type: string
          jsonPath: .status.conditions[?(@.type == "Ready")].status
        - name: Age
          type: date
          jsonPath: .metadata.creationTimestamp
      schema:
        openAPIV3Schema:
          type: object
          description: A Tailnet gives the operator a further tailnet, which a Connector, PeerRelay, ProxyGroup or Recorder
            joins by naming it in `spec.tailnet`. Its deletion waits until none of them does.
          required:
            - spec
          properties:
            apiVersion:
              type: string
              description: '`tailscale.com/v1alpha1`.'
            kind:
              type: string
              description: '`Tailnet`.'
            metadata:
              type: object
            spec:
              properties:
                credentials:
                  properties:
                    secretName:
                      description: A Secret in the operator's namespace. It holds `client_id` and `client_secret` for OAuth,
                        `client_id` and `audience` for workload identity, or `api_key` for Headscale. It may arrive later
                        or change.
                      type: string
                  required:
                    - secretName
                  type: object
                  description: How the operator proves itself to the control server.
                loginUrl:
                  type: string
                  description: The control server's address, if it is not Tailscale's own. Headscale needs it.
              required:
                - credentials
              type: object
              description: What you want of this Tailnet.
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
