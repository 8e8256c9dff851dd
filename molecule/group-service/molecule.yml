---
# A Service on an ingress ProxyGroup, and the group's static endpoints. Needs CONTROL=tailscale.
{}
