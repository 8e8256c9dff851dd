---
# Services and Ingresses in this namespace may name these groups, and no others.
apiVersion: tailscale.com/v1alpha1
kind: ProxyGroupPolicy
metadata:
  name: approved
  namespace: default
spec:
  ingress: [inbound]
  egress: [outbound]
