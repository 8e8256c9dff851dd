---
# Relays traffic between devices that have no direct path. The tailnet's policy must grant them
# tailscale.com/cap/relay towards tag:relay.
apiVersion: tailscale.com/v1alpha1
kind: PeerRelay
metadata:
  name: relay
spec:
  tags: ["tag:relay"]
