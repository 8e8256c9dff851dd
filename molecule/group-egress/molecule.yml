---
# Egress Services on a ProxyGroup, and a ProxyGroupPolicy.
{}
