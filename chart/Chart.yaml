apiVersion: v2
name: meshwright
description: A Kubernetes operator that joins clusters to Tailscale and Headscale networks
type: application
version: 0.1.0
appVersion: 0.1.0
# ValidatingAdmissionPolicy is served as v1 from 1.30.
kubeVersion: ">=1.30.0-0"
keywords: [tailscale, headscale, operator, vpn]
