---
# Kubelet would take an ExternalIP off the real node, so this one has no kubelet.
apiVersion: v1
kind: Node
metadata:
  name: edge
  labels: {example.com/edge: "true"}
status:
  addresses: [{type: ExternalIP, address: 198.51.100.20}]
---
apiVersion: tailscale.com/v1alpha1
kind: ProxyClass
metadata:
  name: edge
spec:
  staticEndpoints:
    nodePort:
      ports: [{port: 31667}]
      selector: {example.com/edge: "true"}
