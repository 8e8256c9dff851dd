---
# Pods reach the targets of egress Services by their MagicDNS names.
apiVersion: tailscale.com/v1alpha1
kind: DNSConfig
metadata:
  name: ts-dns
spec:
  nameserver: {}
  # Needs the Helm value coreDNS.manage.
  coreDNS:
    manage: true
