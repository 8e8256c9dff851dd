---
# The lab's Helm values. The image's name, the runner and the credentials are added at install time.
operatorConfig:
  image:
    pullPolicy: IfNotPresent
coreDNS:
  manage: true
proxyConfig:
  # The lab's proxy image has no iptables.
  firewallMode: nftables
apiServerProxyConfig:
  allowImpersonation: true
