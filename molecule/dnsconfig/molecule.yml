---
# MagicDNS names in the cluster, through CoreDNS. Start the lab with CONTROL=tailscale.
{}
