"""What the benchmark creates, what operators make of it, and where each lives in the API."""

from bench.api import Json
from lab.chart import NAMESPACE as OPERATOR_NAMESPACE
from lab.cluster import NAMESPACE as LAB_NAMESPACE

# On every object that the benchmark creates, and at the start of every name, so that clean-up takes nothing else.
LABELS = {"meshwright.io/bench": "true"}
OURS = "meshwright.io/bench=true"
PREFIX = "bench-"

MANAGED = "tailscale.com/managed=true"
PARENT_NAME = "tailscale.com/parent-resource"
HOSTNAME = "tailscale.com/hostname"

SERVICES = f"/api/v1/namespaces/{LAB_NAMESPACE}/services"
CONNECTORS = "/apis/tailscale.com/v1alpha1/connectors"
PROXY_CLASSES = "/apis/tailscale.com/v1alpha1/proxyclasses"
PARENTS = (SERVICES, CONNECTORS, PROXY_CLASSES)

_CORE = f"/api/v1/namespaces/{OPERATOR_NAMESPACE}"
_RBAC = f"/apis/rbac.authorization.k8s.io/v1/namespaces/{OPERATOR_NAMESPACE}"
PODS = f"{_CORE}/pods"
SECRETS = f"{_CORE}/secrets"
STATEFUL_SETS = f"/apis/apps/v1/namespaces/{OPERATOR_NAMESPACE}/statefulsets"
CHILDREN = (
    *(STATEFUL_SETS, PODS, SECRETS, f"{_CORE}/services"),
    *(f"{_CORE}/serviceaccounts", f"{_RBAC}/roles", f"{_RBAC}/rolebindings"),
)


def children_of(name: str) -> str:
    return f"{PARENT_NAME}={name}"


def plain_service(name: str) -> Json:
    """A Service in front of the lab's backend."""
    spec = {"selector": {"app": "backend"}, "ports": [{"port": 80}]}
    return {"apiVersion": "v1", "kind": "Service", "metadata": {"name": name, "labels": LABELS}, "spec": spec}


def exposed_service(name: str) -> Json:
    service = plain_service(name)
    service["metadata"]["annotations"] = {"tailscale.com/expose": "true", HOSTNAME: name}
    return service


def connector(name: str, routes: list[str], **spec: object) -> Json:
    return _custom("Connector", name, {"hostname": name, "subnetRouter": {"advertiseRoutes": routes}, **spec})


def proxy_class(name: str) -> Json:
    return _custom("ProxyClass", name, {"statefulSet": {"pod": {"labels": {"team": "platform"}}}})


def has_condition(resource: Json, name: str) -> bool:
    conditions = resource.get("status", {}).get("conditions", [])
    return any(condition["type"] == name and condition["status"] == "True" for condition in conditions)


def _custom(kind: str, name: str, spec: Json) -> Json:
    metadata = {"name": name, "labels": LABELS}
    return {"apiVersion": "tailscale.com/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec}
