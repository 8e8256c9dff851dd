---
# Proxies of this class serve metrics, accept routes and have a memory limit.
apiVersion: tailscale.com/v1alpha1
kind: ProxyClass
metadata:
  name: monitored
spec:
  metrics:
    enable: true
  tailscale:
    acceptRoutes: true
  statefulSet:
    pod:
      labels:
        team: platform
      tailscaleContainer:
        resources:
          limits:
            memory: 256Mi
