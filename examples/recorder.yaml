---
# Keeps session recordings for as long as its pod lives, and plays them at the URL in its status.
apiVersion: tailscale.com/v1alpha1
kind: Recorder
metadata:
  name: recorder
spec:
  enableUI: true
