# Every Helm value, once. `python -m codegen` writes the chart's values.yaml, its schema, the index that its templates
# read, and docs/values.md from this file. An inert value has no default, so that the chart can tell when it is set.
types:
  string: {label: string, schema: {type: [string]}}
  # YAML reads an all-digit tag or ID as a number. A fraction is refused, since 1.80 would become 1.8.
  text: {label: string, schema: {type: [string, integer]}}
  url: {label: URL, schema: {type: [string], pattern: '^\s*(https?://[^\s/]\S*)?\s*$'}}
  name: {label: string, schema: {type: [string], pattern: '^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$'}}
  flag: {label: boolean, schema: {type: [boolean, string], pattern: '^([Tt]rue|TRUE|[Ff]alse|FALSE)$'}}
  count: {label: integer, schema: {type: [integer, string], minimum: 0, pattern: '^(0|[1-9][0-9]*)$'}}
  limit: {label: integer, schema: {type: [integer, string], minimum: 0, pattern: '^(0|[1-9][0-9]*)?$'}}
  positive: {label: integer, schema: {type: [integer, string], minimum: 1, pattern: '^([1-9][0-9]*)?$'}}
  tags: {label: list or comma string, schema: {type: [array, string], items: {type: string}}}
  namespaces: {label: list or comma string, schema: {type: [array, string], items: {type: string}}}
  ranges:
    label: list or comma string
    schema: {type: [array, string], pattern: '^[0-9a-fA-F.:/,\s]*$', items: {type: string, pattern: '^\s*[0-9a-fA-F.:]+(/[0-9]+)?\s*$'}}
  image: {label: string, schema: {type: [string], pattern: '^\S*$'}}
  object: {label: object, schema: {type: [object]}}
  objects: {label: list, schema: {type: [array], items: {type: object}}}
  strings:
    label: map
    schema: {type: [object], additionalProperties: {type: [string, integer, boolean, "null"]}}
  names:
    label: list
    schema: {type: [array], items: {type: [string, object], required: [name], properties: {name: {type: string}}}}
  env:
    label: list
    schema:
      type: [array]
      items:
        type: object
        required: [name]
        properties: {name: {type: string}, value: {type: [string, integer, boolean, "null"]}, valueFrom: {type: object}}
  quantities:
    label: map
    schema: {type: [object], additionalProperties: {type: [string, number, "null"]}}

values:
  tailscale.enabled:
    type: flag
    default: true
    description: Serves Tailscale or Headscale. When off, none of their CRDs, rights or credentials are used.

  oauth.clientId:
    type: text
    default: ""
    description: The ID of a Tailscale OAuth client or federated identity.
  oauth.clientSecret:
    type: text
    default: ""
    description: The OAuth client's secret. The chart stores both in the Secret `operator-oauth`.
  oauth.audience:
    type: string
    default: ""
    description: The audience of the ServiceAccount token, for workload identity in place of a secret.
  oauthSecretVolume:
    type: object
    default: {}
    description: A volume source, such as `csi`, with the files `client_id` and `client_secret`. It wins over `oauth`.
  loginServer:
    type: url
    default: ""
    description: The control server that proxies log in to, if it is not Tailscale's own or `headscale.url`.

  headscale.url:
    type: url
    default: ""
    description: The address of a Headscale server. Setting it selects Headscale in place of Tailscale.
  headscale.apiKey:
    type: string
    default: ""
    description: A key from `headscale apikeys create`. The chart stores it in a Secret.
  headscale.existingSecret.name:
    type: string
    default: ""
    description: A Secret of yours in the release's namespace that holds the API key, in place of `headscale.apiKey`.
  headscale.existingSecret.key:
    type: string
    default: api_key
    description: The entry of that Secret.

  netbird.enabled:
    type: flag
    default: false
    description: Serves NetBird, and installs its CRDs and rights.
  netbird.managementURL:
    type: url
    default: https://api.netbird.io
    description: NetBird's management server, for the operator and for routers.
  netbird.tokenSecret.name:
    type: name
    default: netbird-mgmt-api-key
    description: A Secret of yours in the release's namespace that holds an access token. It may arrive later or change.
  netbird.tokenSecret.key:
    type: string
    default: NB_API_KEY
    description: The entry of that Secret.
  netbird.namespaces:
    type: namespaces
    default: []
    description: Existing namespaces in which NetworkRouters and SetupKeys may live. Empty means the release's.
  netbird.clientImage:
    type: image
    default: ghcr.io/netbirdio/netbird:0.74.7
    description: The NetBird client in router pods, unless their NetworkRouter names one.
  netbird.forwarderImage:
    type: image
    default: docker.io/library/haproxy:3.0
    description: The HAProxy in router pods. It needs Lua and a shell, as the official image has.

  runner.mode:
    choices: [resident, stock]
    default: resident
    description: "`resident` runs the roles in warm workers; `stock` starts ansible-runner for each reconcile."
  runner.workers:
    type: positive
    default: ""
    description: The most workers to run at once. Empty leaves it to the operator.
  rbac.fencedEscalation:
    type: flag
    default: true
    description: Gives the operator `escalate` and `bind` in its namespace, fenced by a policy. Without them, a new proxy takes 200 ms longer.

  operatorConfig.image.repository:
    type: string
    default: meshwright
    description: The operator's image. There is no public one, so build the Dockerfile and push it to your registry.
  operatorConfig.image.repo:
    type: string
    default: ""
    description: Another spelling of `repository`, which wins when set.
  operatorConfig.image.tag:
    type: text
    default: ""
    description: The image's tag. Empty means the chart's `appVersion`.
  operatorConfig.image.digest:
    type: string
    default: ""
    description: A digest such as `sha256:...`, which wins over the tag.
  operatorConfig.image.pullPolicy:
    choices: [Always, IfNotPresent, Never]
    default: IfNotPresent
    description: When the node pulls the operator's image.
  operatorConfig.replicas:
    type: count
    default: 1
    description: Operator pods. One leads and the others stand by.
  operatorConfig.logging:
    choices: [info, debug, dev]
    default: info
    description: How much the operator logs.
  operatorConfig.resources.requests:
    type: quantities
    default: {}
    description: The operator's requests. A request or limit of yours replaces both of the chart's for that resource.
  operatorConfig.resources.limits:
    type: quantities
    default: {}
    description: The operator's limits. Unless you size memory, it is limited to 256Mi, or 1Gi on the stock runner.
  operatorConfig.podSecurityContext:
    type: object
    default: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
    description: The pod's security context. Yours is merged over the default.
  operatorConfig.securityContext:
    type: object
    default: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
    description: The container's security context. Yours is merged over the default.
  operatorConfig.extraEnv:
    type: env
    default: []
    description: More environment variables, which win over the chart's own.
  operatorConfig.nodeSelector:
    type: strings
    default: {kubernetes.io/os: linux}
    description: Labels that a node needs to run the operator.
  operatorConfig.affinity:
    type: object
    default: {}
    description: The operator pod's affinity.
  operatorConfig.tolerations:
    type: objects
    default: []
    description: The operator pod's tolerations.
  operatorConfig.priorityClassName:
    type: string
    default: ""
    description: The operator pod's PriorityClass.
  operatorConfig.annotations:
    type: strings
    default: {}
    description: Annotations for the Deployment.
  operatorConfig.podAnnotations:
    type: strings
    default: {}
    description: Annotations for the operator's pods.
  operatorConfig.podLabels:
    type: strings
    default: {}
    description: More labels for the operator's pods. They cannot override the chart's own.
  operatorConfig.serviceAccountAnnotations:
    type: strings
    default: {}
    description: Annotations for the operator's ServiceAccount.
  operatorConfig.hostname:
    type: string
    default: tailscale-operator
    description: With `-api` added, the name of the group for `apiServerProxyConfig.mode`. The operator has no device.
  operatorConfig.defaultTags:
    type: tags
    inert: true
    description: The operator has no device of its own to tag.
  operatorConfig.sharedACMEAccountKey:
    type: flag
    inert: true
    description: Each Ingress proxy and each group keeps an ACME account of its own.

  proxyConfig.image.repository:
    type: string
    default: tailscale/tailscale
    description: The proxies' image, unless their ProxyClass names one.
  proxyConfig.image.repo:
    type: string
    default: ""
    description: Another spelling of `repository`, which wins when set.
  proxyConfig.image.tag:
    type: text
    default: v1.102.5
    description: The image's tag.
  proxyConfig.image.digest:
    type: string
    default: ""
    description: A digest such as `sha256:...`, which wins over the tag.
  proxyConfig.defaultTags:
    type: tags
    default: tag:k8s
    description: Tags for devices and Tailscale Services whose resource names none.
  proxyConfig.firewallMode:
    choices: [auto, iptables, nftables]
    default: auto
    description: How proxies program their packet filter.
  proxyConfig.defaultProxyClass:
    type: string
    default: ""
    description: The ProxyClass for Services, Ingresses and ProxyGroups that name none. Connectors and PeerRelays do not use it.

  connectors.approveRoutes:
    type: ranges
    default: []
    description: The operator approves those of a Connector's routes that lie within these ranges.
  healing.pollSeconds:
    type: positive
    default: ""
    description: How often each tailnet's devices and Tailscale Services are listed. Empty means 60.
  migration.restartsAtOnce:
    type: limit
    default: ""
    description: How many proxies restart at a time when they are taken over. Empty means 3, and 0 all.
  migration.keepProxiesAccount:
    type: flag
    default: false
    description: Keeps the ServiceAccount `proxies` of Tailscale's chart, for tools that render without a cluster.
  suspend:
    type: flag
    default: false
    description: Stops the operator, and takes its finalizers off every resource. Proxies keep running.

  ingressClass.enabled:
    type: flag
    default: true
    description: Creates the IngressClass, which is never the cluster's default. Turn it off to bring your own.
  ingressClass.name:
    type: name
    default: tailscale
    description: The class of the Ingresses that the operator serves.

  coreDNS.manage:
    type: flag
    default: false
    description: Lets the operator edit CoreDNS's ConfigMap, which it does once a DNSConfig sets `spec.coreDNS.manage`.
  coreDNS.namespace:
    type: name
    default: kube-system
    description: The namespace of that ConfigMap.
  coreDNS.configMap:
    type: name
    default: coredns
    description: The ConfigMap whose entry `Corefile` configures CoreDNS.

  apiServerProxyConfig.mode:
    choices: [true, false, "true", "false", noauth]
    default: "false"
    description: Has the operator keep a ProxyGroup for the Kubernetes API, in mode `auth` (for `true`) or `noauth`.
  apiServerProxyConfig.allowImpersonation:
    type: flag
    default: false
    description: Lets ProxyGroups in mode `auth` impersonate any user or group. The mode `true` implies it.

  installCRDs:
    type: flag
    default: true
    description: Installs and upgrades the CRDs with the chart. An uninstall leaves them in place.
  imagePullSecrets:
    type: names
    default: []
    description: "Registry credentials for the operator and the proxies, each as `name: x` or just `x`."
  annotations:
    type: strings
    default: {}
    description: Another spelling of `operatorConfig.annotations`, which wins on a shared key.
  nameOverride:
    type: string
    default: ""
    description: Replaces `meshwright` in the names of the chart's objects.
  fullnameOverride:
    type: string
    default: ""
    description: The whole name of the Deployment, the ServiceAccount and their roles.
  global:
    type: object
    default: {}
    description: What Helm hands down from a parent chart. Nothing here reads it.
