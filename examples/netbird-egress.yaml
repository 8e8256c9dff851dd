---
# Pods reach a host on the NetBird network at wiki.netbird-example.svc. Needs netbird-router.yaml.
apiVersion: netbird.io/v1alpha1
kind: NetworkEgress
metadata:
  name: wiki
  namespace: netbird-example
spec:
  networkRouterRef:
    name: example
    namespace: netbird
  target:
    fqdn:
      hostname: wiki.corp.example
  ports:
    - name: http
      port: 80
