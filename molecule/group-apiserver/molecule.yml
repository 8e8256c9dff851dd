---
# kubectl on the laptop, through kube-apiserver ProxyGroups. Needs CONTROL=tailscale.
{}
