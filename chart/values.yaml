# Generated from codegen/values.yaml by `python -m codegen`. Do not edit.

tailscale:
  # Serves Tailscale or Headscale. When off, none of their CRDs, rights or credentials are used.
  enabled: true

oauth:
  # The ID of a Tailscale OAuth client or federated identity.
  clientId: ''
  # The OAuth client's secret. The chart stores both in the Secret `operator-oauth`.
  clientSecret: ''
  # The audience of the ServiceAccount token, for workload identity in place of a secret.
  audience: ''

# A volume source, such as `csi`, with the files `client_id` and `client_secret`. It wins over `oauth`.
oauthSecretVolume: {}

# The control server that proxies log in to, if it is not Tailscale's own or `headscale.url`.
loginServer: ''

headscale:
  # The address of a Headscale server. Setting it selects Headscale in place of Tailscale.
  url: ''
  # A key from `headscale apikeys create`. The chart stores it in a Secret.
  apiKey: ''
  existingSecret:
    # A Secret of yours in the release's namespace that holds the API key, in place of `headscale.apiKey`.
    name: ''
    # The entry of that Secret.
    key: api_key

netbird:
  # Serves NetBird, and installs its CRDs and rights.
  enabled: false
  # NetBird's management server, for the operator and for routers.
  managementURL: https://api.netbird.io
  tokenSecret:
    # A Secret of yours in the release's namespace that holds an access token. It may arrive later or change.
    name: netbird-mgmt-api-key
    # The entry of that Secret.
    key: NB_API_KEY
  # Existing namespaces in which NetworkRouters and SetupKeys may live. Empty means the release's.
  namespaces: []
  # The NetBird client in router pods, unless their NetworkRouter names one.
  clientImage: ghcr.io/netbirdio/netbird:0.74.7
  # The HAProxy in router pods. It needs Lua and a shell, as the official image has.
  forwarderImage: docker.io/library/haproxy:3.0

runner:
  # `resident` runs the roles in warm workers; `stock` starts ansible-runner for each reconcile.
  mode: resident
  # The most workers to run at once. Empty leaves it to the operator.
  workers: ''

rbac:
  # Gives the operator `escalate` and `bind` in its namespace, fenced by a policy. Without them, a new proxy takes 200 ms longer.
  fencedEscalation: true

operatorConfig:
  image:
    # The operator's image. There is no public one, so build the Dockerfile and push it to your registry.
    repository: meshwright
    # Another spelling of `repository`, which wins when set.
    repo: ''
    # The image's tag. Empty means the chart's `appVersion`.
    tag: ''
    # A digest such as `sha256:...`, which wins over the tag.
    digest: ''
    # When the node pulls the operator's image.
    pullPolicy: IfNotPresent
  # Operator pods. One leads and the others stand by.
  replicas: 1
  # How much the operator logs.
  logging: info
  resources:
    # The operator's requests. A request or limit of yours replaces both of the chart's for that resource.
    requests: {}
    # The operator's limits. Unless you size memory, it is limited to 256Mi, or 1Gi on the stock runner.
    limits: {}
  # The pod's security context. Yours is merged over the default.
  podSecurityContext:
    runAsNonRoot: true
    seccompProfile:
      type: RuntimeDefault
  # The container's security context. Yours is merged over the default.
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities:
      drop:
        - ALL
  # More environment variables, which win over the chart's own.
  extraEnv: []
  # Labels that a node needs to run the operator.
  nodeSelector:
    kubernetes.io/os: linux
  # The operator pod's affinity.
  affinity: {}
  # The operator pod's tolerations.
  tolerations: []
  # The operator pod's PriorityClass.
  priorityClassName: ''
  # Annotations for the Deployment.
  annotations: {}
  # Annotations for the operator's pods.
  podAnnotations: {}
  # More labels for the operator's pods. They cannot override the chart's own.
  podLabels: {}
  # Annotations for the operator's ServiceAccount.
  serviceAccountAnnotations: {}
  # With `-api` added, the name of the group for `apiServerProxyConfig.mode`. The operator has no device.
  hostname: tailscale-operator

proxyConfig:
  image:
    # The proxies' image, unless their ProxyClass names one.
    repository: tailscale/tailscale
    # Another spelling of `repository`, which wins when set.
    repo: ''
    # The image's tag.
    tag: v1.102.5
    # A digest such as `sha256:...`, which wins over the tag.
    digest: ''
  # Tags for devices and Tailscale Services whose resource names none.
  defaultTags: tag:k8s
  # How proxies program their packet filter.
  firewallMode: auto
  # The ProxyClass for Services, Ingresses and ProxyGroups that name none. Connectors and PeerRelays do not use it.
  defaultProxyClass: ''

connectors:
  # The operator approves those of a Connector's routes that lie within these ranges.
  approveRoutes: []

healing:
  # How often each tailnet's devices and Tailscale Services are listed. Empty means 60.
  pollSeconds: ''

migration:
  # How many proxies restart at a time when they are taken over. Empty means 3, and 0 all.
  restartsAtOnce: ''
  # Keeps the ServiceAccount `proxies` of Tailscale's chart, for tools that render without a cluster.
  keepProxiesAccount: false

# Stops the operator, and takes its finalizers off every resource. Proxies keep running.
suspend: false

ingressClass:
  # Creates the IngressClass, which is never the cluster's default. Turn it off to bring your own.
  enabled: true
  # The class of the Ingresses that the operator serves.
  name: tailscale

coreDNS:
  # Lets the operator edit CoreDNS's ConfigMap, which it does once a DNSConfig sets `spec.coreDNS.manage`.
  manage: false
  # The namespace of that ConfigMap.
  namespace: kube-system
  # The ConfigMap whose entry `Corefile` configures CoreDNS.
  configMap: coredns

apiServerProxyConfig:
  # Has the operator keep a ProxyGroup for the Kubernetes API, in mode `auth` (for `true`) or `noauth`.
  mode: 'false'
  # Lets ProxyGroups in mode `auth` impersonate any user or group. The mode `true` implies it.
  allowImpersonation: false

# Installs and upgrades the CRDs with the chart. An uninstall leaves them in place.
installCRDs: true

# Registry credentials for the operator and the proxies, each as `name: x` or just `x`.
imagePullSecrets: []

# Another spelling of `operatorConfig.annotations`, which wins on a shared key.
annotations: {}

# Replaces `meshwright` in the names of the chart's objects.
nameOverride: ''

# The whole name of the Deployment, the ServiceAccount and their roles.
fullnameOverride: ''

# What Helm hands down from a parent chart. Nothing here reads it.
global: {}
