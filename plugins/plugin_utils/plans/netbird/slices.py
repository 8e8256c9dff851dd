"""The EndpointSlices that lead an egress's Service to its router's pods."""

import json
from typing import TypedDict

from ..names import CONFIG_HASH, SLICE_SERVICE, Json, annotations_of, labels_of
from ..observed import Pod
from ..tailscaled import content_hash
from .names import CHILD, RouterNames, owner_reference
from .rules import Entry

_CONTENT = ("endpoints", "ports", "data")


class EgressService(TypedDict):
    uid: str
    families: list[str]


def slices_of(
    names: RouterNames, namespace: str, name: str, service: EgressService, entry: Entry, pods: list[Pod]
) -> list[Json]:
    manifests = []
    for family in service["families"]:
        endpoints = [
            {"addresses": [address], "conditions": {"ready": True}} | ({"nodeName": pod["node"]} if pod["node"] else {})
            for pod in pods
            for address in pod["addresses"]
            if (":" in address) == (family == "IPv6")
        ]
        labels = {CHILD: "true", SLICE_SERVICE: name, "endpointslice.kubernetes.io/managed-by": "meshwright.io"}
        manifest: Json = {
            "apiVersion": "discovery.k8s.io/v1",
            "kind": "EndpointSlice",
            "metadata": {
                "namespace": namespace,
                "name": f"{name}-{content_hash(f'{names} {service["uid"]} {family}')[:10]}",
                "labels": labels | names.egress_labels,
                "ownerReferences": [owner_reference("v1", "Service", name, service["uid"])],
            },
            "addressType": family,
            "endpoints": endpoints,
            "ports": [{"name": key, "protocol": "TCP", "port": port} for key, port in sorted(entry["listen"].items())],
        }
        manifest["metadata"]["annotations"] = {CONFIG_HASH: digest(manifest)}
        manifests.append(manifest)
    return manifests


def slice_path(endpoint_slice: Json) -> str:
    return f"{endpoint_slice['metadata']['namespace']}/{endpoint_slice['metadata']['name']}"


def digest(resource: Json) -> str:
    """Of what a router writes into an EndpointSlice or a ConfigMap."""
    content = [labels_of(resource).get(SLICE_SERVICE), *(resource.get(key) or None for key in _CONTENT)]
    return content_hash(json.dumps(content, sort_keys=True))[:16]


def is_intact(resource: Json) -> bool:
    """Whether it is as its router wrote it."""
    return annotations_of(resource).get(CONFIG_HASH) == digest(resource)
