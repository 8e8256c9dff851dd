"""Manifest files in the place of a cluster."""

from plugins.plugin_utils.clients.kube import manifest_of
from plugins.plugin_utils.plans.names import SERVICE_MONITOR_CRD, Json, Key
from plugins.plugin_utils.plans.settings import Settings
from plugins.plugin_utils.plans.tailnet import secret_name
from plugins.plugin_utils.plans.tailscaled import encode

from .control import STAND_IN
from .job import key_of
from .stored import as_stored

_NODE_ADDRESS = {"type": "ExternalIP", "address": "192.0.2.1"}


class Files:
    """Also holds what a cluster has and a repository lacks, so that its absence causes no refusal."""

    def __init__(self, objects: list[Json], settings: Settings, unchecked: set[str]) -> None:
        self._objects = {key_of(one): one for one in map(as_stored, objects)}
        self._unchecked = unchecked
        established = {"status": {"conditions": [{"type": "Established", "status": "True"}]}}
        self._assumed: dict[Key, Json] = {Key("CustomResourceDefinition", "", SERVICE_MONITOR_CRD): established}
        if settings["corefile"]:
            self._assumed[Key("ConfigMap", *settings["corefile"].split("/"))] = {"data": {"Corefile": ""}}
        credentials = {"data": encode({"client_id": STAND_IN, "client_secret": STAND_IN})}
        for tailnet in (one for one in objects if one["kind"] == "Tailnet"):
            self._assumed[Key("Secret", settings["namespace"], secret_name(tailnet))] = credentials
        for proxy_class in (one for one in objects if one["kind"] == "ProxyClass"):
            if node_port := proxy_class["spec"].get("staticEndpoints", {}).get("nodePort"):
                node = {"metadata": {"labels": node_port.get("selector", {})}, "status": {"addresses": [_NODE_ADDRESS]}}
                self._assumed[Key("Node", "", f"for-{proxy_class['metadata']['name']}")] = node

    def get(self, key: Key) -> Json | None:
        if key == Key("Namespace", "", "kube-system"):
            return as_stored(manifest_of(*key, {}))
        if key in self._objects or key not in self._assumed:
            return self._objects.get(key)
        self._unchecked.add(f"{key.kind} {key.name} is not in the files, and is taken to exist.")
        return as_stored(manifest_of(*key, self._assumed[key]))

    def items(self, kind: str, namespace: str) -> list[Json]:
        keys = [key for key in self._objects | self._assumed if key.kind == kind and namespace in ("", key.namespace)]
        return list(filter(None, map(self.get, keys)))

    def try_write(self, stored: Json | None, wanted: Json, *, apply: bool) -> None:
        self._unchecked.add("With no cluster, nothing got a dry run, and what the files lack counts as new.")
