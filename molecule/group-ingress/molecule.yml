---
# Ingresses on a ProxyGroup. Needs CONTROL=tailscale.
{}
