---
# Offers a network that the cluster can reach to the whole tailnet.
apiVersion: tailscale.com/v1alpha1
kind: Connector
metadata:
  name: office
spec:
  hostname: office
  subnetRouter:
    advertiseRoutes:
      - 10.50.0.0/24
