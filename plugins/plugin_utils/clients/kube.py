"""The Kubernetes API, on plain dicts."""

import json
import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import NamedTuple
from urllib.parse import quote

import httpx2
from lightkube import KubeConfig
from lightkube.config import client_adapter
from lightkube.config.models import Cluster, User

from ..plans.literal import literal
from ..plans.names import Json, selector, without_managers
from ..plans.outcome import Cause
from . import sandbox
from .errors import CallError

FIELD_MANAGER = "meshwright"
_TIMEOUT = 15
_WATCH_SECONDS = 600
# Small, so that a large cluster's objects are never all in memory.
_PAGE_SIZE = "100"
_CAUSES: dict[int, Cause] = {404: "conflict", 409: "conflict", 422: "invalid"}
_METADATA_ONLY = "application/json;as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"


class Resource(NamedTuple):
    api_version: str
    plural: str


RESOURCES = {
    "ConfigMap": Resource("v1", "configmaps"),
    "Connector": Resource("tailscale.com/v1alpha1", "connectors"),
    "CustomResourceDefinition": Resource("apiextensions.k8s.io/v1", "customresourcedefinitions"),
    "Deployment": Resource("apps/v1", "deployments"),
    "DNSConfig": Resource("tailscale.com/v1alpha1", "dnsconfigs"),
    "EndpointSlice": Resource("discovery.k8s.io/v1", "endpointslices"),
    "Event": Resource("v1", "events"),
    "Group": Resource("netbird.io/v1alpha1", "groups"),
    "Ingress": Resource("networking.k8s.io/v1", "ingresses"),
    "Lease": Resource("coordination.k8s.io/v1", "leases"),
    "Namespace": Resource("v1", "namespaces"),
    "NetworkEgress": Resource("netbird.io/v1alpha1", "networkegresses"),
    "NetworkResource": Resource("netbird.io/v1alpha1", "networkresources"),
    "NetworkRouter": Resource("netbird.io/v1alpha1", "networkrouters"),
    "Node": Resource("v1", "nodes"),
    "PeerRelay": Resource("tailscale.com/v1alpha1", "peerrelays"),
    "Pod": Resource("v1", "pods"),
    "PodDisruptionBudget": Resource("policy/v1", "poddisruptionbudgets"),
    "ProxyClass": Resource("tailscale.com/v1alpha1", "proxyclasses"),
    "ProxyGroup": Resource("tailscale.com/v1alpha1", "proxygroups"),
    "ProxyGroupPolicy": Resource("tailscale.com/v1alpha1", "proxygrouppolicies"),
    "Recorder": Resource("tailscale.com/v1alpha1", "recorders"),
    "Role": Resource("rbac.authorization.k8s.io/v1", "roles"),
    "RoleBinding": Resource("rbac.authorization.k8s.io/v1", "rolebindings"),
    "Secret": Resource("v1", "secrets"),
    "Service": Resource("v1", "services"),
    "ServiceAccount": Resource("v1", "serviceaccounts"),
    "ServiceMonitor": Resource("monitoring.coreos.com/v1", "servicemonitors"),
    "SetupKey": Resource("netbird.io/v1alpha1", "setupkeys"),
    "StatefulSet": Resource("apps/v1", "statefulsets"),
    "Tailnet": Resource("tailscale.com/v1alpha1", "tailnets"),
    "ValidatingAdmissionPolicy": Resource("admissionregistration.k8s.io/v1", "validatingadmissionpolicies"),
}


class Kube:
    def __init__(self, config: KubeConfig, transport: httpx2.BaseTransport | None = None) -> None:
        context = config.get()
        if context is None:
            raise CallError("The kubeconfig has no current context.")
        # An outbound proxy in the environment is for the control server.
        params = client_adapter.ConnectionParams(timeout=httpx2.Timeout(_TIMEOUT), trust_env=False, transport=transport)
        self._http = client_adapter.Client(context, params)
        self._http.headers["Content-Type"] = "application/json"
        # httpx2 would parse a relative URL three times.
        self._server = str(self._http.base_url).rstrip("/")

    def get(self, kind: str, namespace: str, name: str) -> Json | None:
        response = self._send("GET", kind, namespace, name, tolerate=404)
        return None if response.status_code == 404 else _body(response)

    def cached(self, kind: str, namespace: str, labels: Mapping[str, str]) -> list[Json]:
        """Metadata from the API server's cache, so it may lag. Read each object before acting on it."""
        params = {"labelSelector": selector(labels), "resourceVersion": "0"}
        response = self._send("GET", kind, namespace, params=params, headers={"Accept": _METADATA_ONLY})
        return [item["metadata"] for item in _body(response)["items"] or []]

    def cached_names(self, kind: str, namespace: str, labels: Mapping[str, str]) -> list[str]:
        return [metadata["name"] for metadata in self.cached(kind, namespace, labels)]

    def cached_summaries[Summary](
        self, kind: str, namespace: str, labels: Mapping[str, str], summarize: Callable[[Json], Summary]
    ) -> list[Summary]:
        """The API server's cache may lag, and sends no pages, so each object is summarized as soon as it is parsed."""

        def shrink(node: Json) -> Json | Summary:
            metadata = node.get("metadata")
            return summarize(node) if isinstance(metadata, dict) and "uid" in metadata else node

        params = {"labelSelector": selector(labels), "resourceVersion": "0"}
        content = self._send("GET", kind, namespace, params=params).content
        return list(json.loads(content, object_hook=shrink)["items"] or [])

    def items(self, kind: str, namespace: str, labels: Mapping[str, str]) -> Iterator[Json]:
        for page in self.pages(kind, namespace, {"labelSelector": selector(labels)}):
            yield from page["items"]

    def lists(self, kinds: Sequence[str], namespace: str, labels: Mapping[str, str]) -> dict[str, list[Json]]:
        """Side by side, because each may wait 100 ms for the API server's cache to catch up."""

        def read(kind: str) -> list[Json]:
            return [without_managers(item) for item in self.items(kind, namespace, labels)]

        with ThreadPoolExecutor(len(kinds)) as pool:
            return dict(zip(kinds, pool.map(read, kinds), strict=True))

    def pages(self, kind: str, namespace: str, selectors: Mapping[str, str]) -> Iterator[Json]:
        params = {**selectors, "limit": _PAGE_SIZE}
        while True:
            page = _body(self._send("GET", kind, namespace, params=params))
            yield page
            if not page["metadata"].get("continue"):
                return
            params["continue"] = page["metadata"]["continue"]

    def watch(self, kind: str, namespace: str, params: Mapping[str, str]) -> Iterator[Json]:
        """Yield events until the server ends the watch."""
        query = {**params, "watch": "true", "allowWatchBookmarks": "true", "timeoutSeconds": str(_WATCH_SECONDS)}
        timeout = httpx2.Timeout(_TIMEOUT, read=_WATCH_SECONDS + _TIMEOUT)
        with _reachable(), self._http.stream("GET", _path(kind, namespace), params=query, timeout=timeout) as response:
            if response.is_error:
                response.read()
                raise _refusal(response, f"watch {kind}")
            yield from map(json.loads, _lines(response.iter_bytes()))

    def create(self, kind: str, namespace: str, name: str, body: Json) -> Json:
        manifest = manifest_of(kind, namespace, name, body)
        return _body(
            self._send("POST", kind, namespace, body=json.dumps(manifest), params={"fieldManager": FIELD_MANAGER})
        )

    def patch(
        self, kind: str, namespace: str, name: str, body: Json, subresource: str = "", style: str = "merge"
    ) -> Json:
        headers, params = {"Content-Type": f"application/{style}-patch+json"}, {"fieldManager": FIELD_MANAGER}
        return _body(self._send("PATCH", kind, namespace, name, subresource, json.dumps(body), params, headers))

    def apply(self, manifest: Json, *, dry_run: bool = False) -> Json:
        metadata, headers = manifest["metadata"], {"Content-Type": "application/apply-patch+yaml"}
        params = {"fieldManager": FIELD_MANAGER, "force": "true"} | ({"dryRun": "All"} if dry_run else {})
        kind, namespace, name = manifest["kind"], metadata.get("namespace", ""), metadata["name"]
        # The API server reads this body as YAML, which would fold a raw Unicode line break.
        return _body(self._send("PATCH", kind, namespace, name, "", literal(manifest), params, headers))

    def delete(self, kind: str, namespace: str, name: str, options: Json) -> bool:
        """Return whether there was anything to delete."""
        body = json.dumps(options | {"propagationPolicy": "Background"})
        return self._send("DELETE", kind, namespace, name, body=body, tolerate=404).status_code != 404

    def request_token(self, namespace: str, account: str, audience: str) -> str:
        request = {"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": {"audiences": [audience]}}
        reply = _body(self._send("POST", "ServiceAccount", namespace, account, "token", json.dumps(request)))
        return str(reply["status"]["token"])

    def _send(
        self,
        method: str,
        kind: str,
        namespace: str,
        name: str = "",
        subresource: str = "",
        body: str | None = None,
        params: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        tolerate: int = 0,
    ) -> httpx2.Response:
        url = self._server + _path(kind, namespace, name, subresource)
        with _reachable():
            response = self._http.request(method, url, content=body, params=params, headers=headers)
        if not response.is_success and response.status_code != tolerate:
            raise _refusal(response, f"{method} {kind} {name}".strip())
        return response


@cache
def kube() -> Kube:
    """The SDK points KUBECONFIG at its own proxy, which would need cluster-wide rights on all that is read."""
    if sandbox.current:
        return sandboxed_kube(sandbox.current.kube)
    path = os.environ.get("MESHWRIGHT_KUBECONFIG")
    return Kube(KubeConfig.from_file(path) if path else KubeConfig.from_service_account())


def sandboxed_kube(transport: httpx2.BaseTransport) -> Kube:
    config = KubeConfig.from_one(cluster=Cluster(server="http://sandbox.invalid"), user=User())
    return Kube(config, transport)


def manifest_of(kind: str, namespace: str, name: str, body: Json) -> Json:
    metadata = body.get("metadata", {}) | {"name": name} | ({"namespace": namespace} if namespace else {})
    return body | {"apiVersion": RESOURCES[kind].api_version, "kind": kind, "metadata": metadata}


def _path(kind: str, namespace: str, name: str = "", subresource: str = "") -> str:
    api_version, plural = RESOURCES[kind]
    parts = ["namespaces" if namespace else "", namespace, plural, name, subresource]
    root = "apis" if "/" in api_version else "api"
    return f"/{root}/{api_version}/" + "/".join(quote(part, safe="") for part in parts if part)


def _body(response: httpx2.Response) -> Json:
    body: Json = json.loads(response.content)
    return body


def _lines(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Not `iter_lines`, which also splits at Unicode line breaks inside a user's text."""
    rest = b""
    for chunk in chunks:
        *lines, rest = (rest + chunk).split(b"\n")
        yield from lines


@contextmanager
def _reachable() -> Iterator[None]:
    try:
        yield
    except httpx2.RequestError as error:
        raise CallError(f"The Kubernetes API did not answer ({type(error).__name__}).") from None


def _refusal(response: httpx2.Response, call: str) -> CallError:
    status = response.status_code
    detail = _body(response).get("message", "") if response.headers.get("Content-Type") == "application/json" else ""
    cause = _CAUSES.get(status, "unavailable")
    # The status misleads: a failed UID guard or a lost race for a port is a 422, a repeated key in a list a 500.
    if "metadata.uid" in detail or "port is already allocated" in detail:
        cause = "conflict"
    elif detail.startswith("failed to create typed patch object"):
        cause = "invalid"
    elif response.is_server_error:
        detail = ""
    return CallError(f"The Kubernetes API refused {call}: {detail or f'status {status}'}", cause, status)
