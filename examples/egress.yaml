---
# Pods reach a device on the tailnet at laptop.default.svc.
apiVersion: v1
kind: Service
metadata:
  name: laptop
  namespace: default
  annotations:
    tailscale.com/tailnet-fqdn: laptop.lab.ts.net
spec:
  type: ExternalName
  # Any name will do: the operator replaces it with this one. Written out, it gives Flux and Argo CD nothing to undo.
  externalName: ts-laptop-6tm6flwtmt.tailscale.svc.cluster.local
