---
# A further tailnet, on Headscale, and a Connector on it. Add the key with:
#   kubectl -n tailscale create secret generic partner --from-literal=api_key=...
apiVersion: tailscale.com/v1alpha1
kind: Tailnet
metadata:
  name: partner
spec:
  loginUrl: https://headscale.example.com
  credentials:
    secretName: partner
---
apiVersion: tailscale.com/v1alpha1
kind: Connector
metadata:
  name: partner-office
spec:
  tailnet: partner
  hostname: partner-office
  subnetRouter:
    advertiseRoutes:
      - 10.50.0.0/24
