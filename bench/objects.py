"""What the benchmark creates, what operators make of it, and where each lives in the API."""

from bench.api import Json
from lab.catalog import TAILSCALE_VERSION
from lab.chart import NAMESPACE as OPERATOR_NAMESPACE
from lab.cluster import NAMESPACE as LAB_NAMESPACE
from lab.tailnet import FIRST

# On every object that the benchmark creates, and at the start of every name, so that clean-up takes nothing else.
LABELS = {"meshwright.io/bench": "true"}
OURS = "meshwright.io/bench=true"
PREFIX = "bench-"

MANAGED = "tailscale.com/managed=true"
PARENT_NAME = "tailscale.com/parent-resource"
HOSTNAME = "tailscale.com/hostname"
PROXY_GROUP = "tailscale.com/proxy-group"
TAILNET_FQDN = "tailscale.com/tailnet-fqdn"
# Tailscale's operator does not mark these children as managed.
NAMESERVER_PODS = "app=nameserver"
PEER_RECORDERS = "app.kubernetes.io/managed-by=tailscale-operator,app.kubernetes.io/name=recorder"

REPLICAS = 2
ROUTE = "10.60.0.0/24"
NAMESERVER_IP = "10.96.0.53"
# The OAuth client of every Tailnet.
CLIENT: Json = {
    "id": "bench",
    "secret": "right",
    "scopes": ["auth_keys", "devices:core", "services"],
    "tags": ["tag:k8s-operator"],
}

_TAILSCALE = "/apis/tailscale.com/v1alpha1"
_ADMISSION = "/apis/admissionregistration.k8s.io/v1"
_CORE = f"/api/v1/namespaces/{OPERATOR_NAMESPACE}"
_APPS = f"/apis/apps/v1/namespaces/{OPERATOR_NAMESPACE}"
_RBAC = f"/apis/rbac.authorization.k8s.io/v1/namespaces/{OPERATOR_NAMESPACE}"

SERVICES = f"/api/v1/namespaces/{LAB_NAMESPACE}/services"
INGRESSES = f"/apis/networking.k8s.io/v1/namespaces/{LAB_NAMESPACE}/ingresses"
CONNECTORS = f"{_TAILSCALE}/connectors"
DNS_CONFIGS = f"{_TAILSCALE}/dnsconfigs"
GROUPS = f"{_TAILSCALE}/proxygroups"
GROUP_POLICIES = f"{_TAILSCALE}/namespaces/{LAB_NAMESPACE}/proxygrouppolicies"
PEER_RELAYS = f"{_TAILSCALE}/peerrelays"
PROXY_CLASSES = f"{_TAILSCALE}/proxyclasses"
RECORDERS = f"{_TAILSCALE}/recorders"
TAILNETS = f"{_TAILSCALE}/tailnets"
SECRETS = f"{_CORE}/secrets"
PARENTS = (
    *(SERVICES, INGRESSES, CONNECTORS, DNS_CONFIGS, GROUPS, GROUP_POLICIES),
    *(PEER_RELAYS, PROXY_CLASSES, RECORDERS, TAILNETS, SECRETS),
)

PODS = f"{_CORE}/pods"
CHILD_SERVICES = f"{_CORE}/services"
DEPLOYMENTS = f"{_APPS}/deployments"
REPLICA_SETS = f"{_APPS}/replicasets"
STATEFUL_SETS = f"{_APPS}/statefulsets"
# Each comes before what it would create again.
CHILDREN = (
    *(DEPLOYMENTS, REPLICA_SETS, STATEFUL_SETS, PODS, SECRETS, CHILD_SERVICES, f"{_CORE}/configmaps"),
    *(f"{_CORE}/serviceaccounts", f"{_RBAC}/roles", f"{_RBAC}/rolebindings"),
    f"/apis/discovery.k8s.io/v1/namespaces/{OPERATOR_NAMESPACE}/endpointslices",
    f"/apis/policy/v1/namespaces/{OPERATOR_NAMESPACE}/poddisruptionbudgets",
)
# What a ProxyGroupPolicy becomes. Tailscale's operator gives these no label.
ADMISSION = (f"{_ADMISSION}/validatingadmissionpolicybindings", f"{_ADMISSION}/validatingadmissionpolicies")
ADMISSION_NAMES = (f"ts-ingress-{LAB_NAMESPACE}", f"ts-egress-{LAB_NAMESPACE}")


def numbered(stem: str, count: int) -> list[str]:
    return [f"{stem}-{number}" for number in range(count)]


def magic_name(hostname: str) -> str:
    return f"{hostname}.{FIRST.domain}"


def cluster_name(service: str) -> str:
    """With its final dot, so that no search path is tried."""
    return f"{service}.{LAB_NAMESPACE}.svc.cluster.local."


def cluster_url(service: str) -> str:
    return f"http://{cluster_name(service)}/"


def children_of(name: str) -> str:
    return f"{PARENT_NAME}={name}"


def plain_service(name: str) -> Json:
    """A Service in front of the lab's backend."""
    spec = {"selector": {"app": "backend"}, "ports": [{"port": 80}]}
    return {"apiVersion": "v1", "kind": "Service", "metadata": _metadata(name), "spec": spec}


def exposed_service(name: str) -> Json:
    service = plain_service(name)
    service["metadata"]["annotations"] = {"tailscale.com/expose": "true", HOSTNAME: name}
    return service


def egress_service(name: str, hostname: str, **spec: object) -> Json:
    metadata = _metadata(name) | {"annotations": {TAILNET_FQDN: magic_name(hostname)}}
    spec |= {"type": "ExternalName", "externalName": cluster_name("placeholder")}
    return {"metadata": metadata, "spec": spec}


def ingress(name: str, paths: list[str]) -> Json:
    backend = {"service": {"name": "backend", "port": {"number": 80}}}
    rule = {"http": {"paths": [{"path": path, "pathType": "Prefix", "backend": backend} for path in paths]}}
    spec = {"ingressClassName": "tailscale", "tls": [{"hosts": [name]}], "rules": [rule]}
    return {"metadata": _metadata(name), "spec": spec}


def dns_config(name: str) -> Json:
    return _custom("DNSConfig", name, {"nameserver": {"service": {"clusterIP": NAMESERVER_IP}}})


def credentials(name: str, secret: str = CLIENT["secret"]) -> Json:
    return {"metadata": _metadata(name), "stringData": {"client_id": CLIENT["id"], "client_secret": secret}}


def tailnet(name: str, url: str) -> Json:
    return _custom("Tailnet", name, {"loginUrl": url, "credentials": {"secretName": name}})


def peer_relay(name: str) -> Json:
    return _custom("PeerRelay", name, {"tags": ["tag:relay"]})


def recorder(name: str, *env: Json) -> Json:
    container = {"image": f"tailscale/tsrecorder:{TAILSCALE_VERSION}", "env": list(env)}
    return _custom("Recorder", name, {"enableUI": True, "statefulSet": {"pod": {"container": container}}})


def connector(name: str, routes: list[str], **spec: object) -> Json:
    return _custom("Connector", name, {"hostname": name, "subnetRouter": {"advertiseRoutes": routes}, **spec})


def proxy_class(name: str) -> Json:
    return _custom("ProxyClass", name, {"statefulSet": {"pod": {"labels": {"team": "platform"}}}})


def proxy_group(name: str, group_type: str, **spec: object) -> Json:
    return _custom("ProxyGroup", name, {"type": group_type, "replicas": REPLICAS, **spec})


def group_policy(name: str) -> Json:
    return _custom("ProxyGroupPolicy", name, {"ingress": [name], "egress": [name]})


def on_group(member: Json, group: str) -> Json:
    annotations = member["metadata"].get("annotations", {}) | {PROXY_GROUP: group}
    return member | {"metadata": member["metadata"] | {"annotations": annotations}}


def one_of_each_kind(name: str, control_url: str) -> list[tuple[str, Json]]:
    """With its collection. The Service is an egress."""
    return [
        (PROXY_CLASSES, proxy_class(name)),
        (SECRETS, credentials(name)),
        (TAILNETS, tailnet(name, control_url)),
        (CONNECTORS, connector(name, [ROUTE], proxyClass=name)),
        (INGRESSES, ingress(f"{name}-ingress", ["/"])),
        (SERVICES, egress_service(f"{name}-egress", "laptop")),
        (DNS_CONFIGS, dns_config(name)),
        (PEER_RELAYS, peer_relay(f"{name}-relay")),
        (RECORDERS, recorder(f"{name}-recorder")),
    ]


def has_condition(resource: Json, name: str) -> bool:
    conditions = resource.get("status", {}).get("conditions", [])
    return any(condition["type"] == name and condition["status"] == "True" for condition in conditions)


def _custom(kind: str, name: str, spec: Json) -> Json:
    return {"apiVersion": "tailscale.com/v1alpha1", "kind": kind, "metadata": _metadata(name), "spec": spec}


def _metadata(name: str) -> Json:
    return {"name": name, "labels": LABELS}
