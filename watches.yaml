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
  kind: DNSConfig
  role: meshwright.core.dnsconfig
  finalizer:
    name: tailscale.com/finalizer
    role: meshwright.core.dnsconfig
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

- group: tailscale.com
  version: v1alpha1
  kind: PeerRelay
  role: meshwright.core.peerrelay
  finalizer:
    name: tailscale.com/finalizer
    role: meshwright.core.peerrelay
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

- group: tailscale.com
  version: v1alpha1
  kind: ProxyGroup
  role: meshwright.core.proxygroup
  finalizer:
    name: tailscale.com/finalizer
    role: meshwright.core.proxygroup
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

- group: tailscale.com
  version: v1alpha1
  kind: ProxyGroupPolicy
  role: meshwright.core.proxygrouppolicy
  finalizer:
    name: tailscale.com/finalizer
    role: meshwright.core.proxygrouppolicy
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

- group: tailscale.com
  version: v1alpha1
  kind: Recorder
  role: meshwright.core.recorder
  finalizer:
    name: tailscale.com/finalizer
    role: meshwright.core.recorder
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

- group: tailscale.com
  version: v1alpha1
  kind: Tailnet
  role: meshwright.core.tailnet
  finalizer:
    name: tailscale.com/finalizer
    role: meshwright.core.tailnet
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

# The waker puts the label on Services and Ingresses that ask for us, so no other gets a run or a finalizer.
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

- group: networking.k8s.io
  version: v1
  kind: Ingress
  role: meshwright.core.ingress
  selector:
    matchLabels:
      meshwright.io/claimed: "true"
  finalizer:
    name: tailscale.com/finalizer
    role: meshwright.core.ingress
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

# The runtime hands the SDK only the watches of the networks that are enabled.
- group: netbird.io
  version: v1alpha1
  kind: Group
  role: meshwright.core.group
  finalizer:
    name: finalizers.netbird.io/group
    role: meshwright.core.group
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

- group: netbird.io
  version: v1alpha1
  kind: NetworkEgress
  role: meshwright.core.networkegress
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

- group: netbird.io
  version: v1alpha1
  kind: NetworkResource
  role: meshwright.core.networkresource
  finalizer:
    name: finalizers.netbird.io/networkresource
    role: meshwright.core.networkresource
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

- group: netbird.io
  version: v1alpha1
  kind: NetworkRouter
  role: meshwright.core.networkrouter
  finalizer:
    name: finalizers.netbird.io/networkrouter
    role: meshwright.core.networkrouter
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true

- group: netbird.io
  version: v1alpha1
  kind: SetupKey
  role: meshwright.core.setupkey
  finalizer:
    name: finalizers.netbird.io/setupkey
    role: meshwright.core.setupkey
  markUnsafe: true
  snakeCaseParameters: false
  manageStatus: false
  watchDependentResources: false
  watchAnnotationsChanges: true
