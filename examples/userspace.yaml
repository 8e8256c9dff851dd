---
# Proxies of this class need no privileges, so their namespace may enforce the Pod Security level `restricted`.
apiVersion: tailscale.com/v1alpha1
kind: ProxyClass
metadata:
  name: unprivileged
spec:
  tailscale:
    userspace: true
---
# The pods of app.yaml, at http://relayed/.
apiVersion: v1
kind: Service
metadata:
  name: relayed
  namespace: default
  annotations:
    tailscale.com/hostname: relayed
    tailscale.com/proxy-class: unprivileged
spec:
  type: LoadBalancer
  loadBalancerClass: tailscale
  selector:
    app: hello
  ports:
    - port: 80
---
apiVersion: tailscale.com/v1alpha1
kind: Connector
metadata:
  name: branch
spec:
  hostname: branch
  proxyClass: unprivileged
  subnetRouter:
    advertiseRoutes:
      - 10.50.0.0/24
