---
# Pods that join the cluster to NetBird. Their namespace must be in the Helm value netbird.namespaces.
apiVersion: netbird.io/v1alpha1
kind: NetworkRouter
metadata:
  name: example
  namespace: netbird
spec:
  # A DNS zone of your account.
  dnsZoneRef:
    name: corp.example
  # Without a selector, every namespace may use the router.
  namespaceSelector:
    matchLabels:
      example.com/netbird: allowed
  workloadOverride:
    replicas: 2
---
apiVersion: v1
kind: Namespace
metadata:
  name: netbird-example
  labels:
    example.com/netbird: allowed
