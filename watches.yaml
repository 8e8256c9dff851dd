---
- group: tailscale.com
  version: v1alpha1
  kind: Connector
  role: meshwright.core.connector
  finalizer:
    name: tailscale.com/finalizer
    role: meshwright.core.connector
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

- group: tailscale.com
  version: v1alpha1
  kind: ProxyClass
  role: meshwright.core.proxyclass
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

# The waker puts this label on Services that ask for us, so no other Service gets a run or a finalizer.
- group: ""
  version: v1
  kind: Service
  role: meshwright.core.service
  selector:
    matchLabels:
      meshwright.io/claimed: "true"
  finalizer:
    name: tailscale.com/finalizer
    role: meshwright.core.service
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true
