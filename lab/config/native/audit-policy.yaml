---
# Records what the operator, or the one that it is compared with, asks of the API server.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
  - level: Metadata
    users: ["system:serviceaccount:tailscale:meshwright", peer]
