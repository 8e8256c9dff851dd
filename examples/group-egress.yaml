---
# Two proxies that any number of egress Services share.
apiVersion: tailscale.com/v1alpha1
kind: ProxyGroup
metadata:
  name: outbound
spec:
  type: egress
  replicas: 2
---
# Pods reach a device on the tailnet at website.default.svc, on the listed ports.
apiVersion: v1
kind: Service
metadata:
  name: website
  namespace: default
  annotations:
    tailscale.com/proxy-group: outbound
    tailscale.com/tailnet-fqdn: laptop.lab.ts.net
spec:
  type: ExternalName
  # The operator replaces it.
  externalName: placeholder
  ports:
    - name: http
      port: 80
