"""Parents and observations for plan tests."""

import base64
import copy
import json

from plugins.plugin_utils.plans.kinds import PROXY_KINDS
from plugins.plugin_utils.plans.ledger import read_ledger
from plugins.plugin_utils.plans.names import ALL_FAMILIES, CONFIG_HASH, CONFIG_TIME, KEY_EXPIRY, KEY_TAGS
from plugins.plugin_utils.plans.proxy import proxy_plan
from plugins.plugin_utils.plans.settings import parse_settings
from plugins.plugin_utils.plans.summaries import read_state
from plugins.plugin_utils.plans.tailscaled import ADDRESS_MAP_FILE, CONFIG_FILE, FORWARDS_FILE, SERVE_FILE

NOW = 1_800_000_000.0
ENVIRON = {"OPERATOR_NAMESPACE": "tailscale", "PROXY_IMAGE": "tailscale/tailscale:v1.102.5"}
EXPOSE = {"tailscale.com/expose": "true"}


def service(annotations=EXPOSE, labels=None, name="web", namespace="shop", **spec):
    metadata = {"name": name, "namespace": namespace, "uid": "parent-uid", "resourceVersion": "7"}
    metadata["creationTimestamp"] = "2027-01-01T00:00:00Z"
    return {
        "apiVersion": "v1",
        "kind": "Service",
        "metadata": metadata | {"annotations": dict(annotations), "labels": labels or {}},
        "spec": {"type": "ClusterIP", "clusterIP": "10.96.0.9"} | spec,
        "status": {"loadBalancer": {}},
    }


def resource(kind, name, **spec):
    metadata = {"name": name, "uid": "parent-uid", "resourceVersion": "7", "generation": 1}
    return {"apiVersion": "tailscale.com/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec}


def connector(routes=("10.0.0.0/24",), name="office", **spec):
    return resource("Connector", name, **({"subnetRouter": {"advertiseRoutes": list(routes)}} if routes else {}) | spec)


def deleting(parent):
    parent = copy.deepcopy(parent)
    parent["metadata"]["deletionTimestamp"] = "2027-01-01T00:00:00Z"
    return parent


def encoded(**data):
    return {key: base64.b64encode(value.encode()).decode() for key, value in data.items()}


class World:
    """What a cluster and its proxies would do with a plan, held in memory. The molecule scenarios use real ones."""

    def __init__(self, proxy_class=None, **environ):
        self.settings = parse_settings(ENVIRON | environ)
        self.proxy_class = proxy_class
        self.now = NOW
        self.tailnet_problem, self.references, self.extras = "", {}, []
        self.secrets, self.pods, self.stateful_set = {}, {}, None
        self.devices, self.minted, self.serial = set(), 0, 0
        self.ledger, self.logins = None, {}

    def observe(self, parent):
        kind = PROXY_KINDS[parent["kind"]]
        name = kind.owner(parent).child_name()
        ordinals = [int(secret.rpartition("-")[2]) + 1 for secret in self.secrets]
        count = max(1, kind.replica_count(parent), self.stateful_set["replicas"] if self.stateful_set else 0, *ordinals)
        names = [f"{name}-{ordinal}" for ordinal in range(count)]
        return {
            "now": self.now,
            "settings": self.settings,
            "name": name,
            "stateful_set": self.stateful_set,
            "replicas": [
                {"pod": self.pods.get(name), "state": read_state(self.secrets[name]) if name in self.secrets else None}
                for name in names
            ],
            "proxy_class": self.proxy_class,
            "tailnet_problem": self.tailnet_problem,
            "references": self.references,
            "extras": self.extras,
            "can_monitor": False,
            "leftovers": [],
            "ledger": read_ledger(self.ledger),
            "logins": self.logins,
            "control_problem": "",
        }

    def plan(self, parent):
        return proxy_plan(parent, self.observe(parent))

    def reconcile(self, parent):
        seen = self.observe(parent)
        plan = proxy_plan(parent, seen)
        if plan["keys_wanted"]:
            keys = {request["secret"]: f"key-{self._next()}" for request in plan["keys_wanted"]}
            self.minted += len(keys)
            plan = proxy_plan(parent, seen, keys)
        for change in plan["config"]:
            self._write(change)
        if values := plan["workload"]:
            facts = {key: values[key] for key in ("name", "replicas", "selector", "pod_management", "service_name")}
            env = {variable["name"]: variable.get("value") for variable in values["container"]["env"]}
            facts |= {"target": env.get("TS_DEST_IP", ""), "pod_refused": False}
            facts["all_families"] = ALL_FAMILIES in values["set_annotations"]
            self.stateful_set = facts | {"uid": "set-uid", "revision": "r1", "is_ours": True, "awaits_turn": False}
        self.devices -= {device["id"] for device in plan["devices_to_delete"]}
        for change in plan["removals"]:
            self._write(change)
        return plan

    def run_pods(self):
        """Start, stop and reload pods."""
        live = self.stateful_set or {"replicas": 0}
        names = [f"{live['name']}-{ordinal}" for ordinal in range(live["replicas"])]
        self.pods = {name: self.pods.get(name) or self._boot(name) for name in names}
        for name in names:
            config = self.config(name)
            profile = {
                "Hostname": config["Hostname"],
                "AdvertiseRoutes": config["AdvertiseRoutes"],
                "RouteAll": config["acceptRoutes"],
                "AppConnector": config["AppConnector"],
                "RelayServerStaticEndpoints": config.get("RelayServerStaticEndpoints"),
            }
            addresses = json.dumps(["100.64.0.1", "fd7a:115c:a1e0::1"])
            self.secrets[name]["data"] |= encoded(
                **{"_current-profile": "profile-1", "profile-1": json.dumps(profile)},
                device_fqdn=f"{config['Hostname']}.example.ts.net.",
                device_ips=addresses,
            )
            if mapped := self.secrets[name]["data"].get(ADDRESS_MAP_FILE):
                echo = {"configs": json.loads(base64.b64decode(mapped))}
                self.secrets[name]["data"] |= encoded(**{FORWARDS_FILE: json.dumps(echo)})
            if serve := self.secrets[name]["data"].get(SERVE_FILE):
                domain = f"{config['Hostname']}.example.ts.net"
                loaded = base64.b64decode(serve).decode().replace("${TS_CERT_DOMAIN}", domain)
                self.secrets[name]["data"] |= encoded(https_endpoint=domain, _serve_1=loaded)

    def settle(self, parent):
        for _ in range(4):
            self.reconcile(parent)
            self.run_pods()
        return self.plan(parent)

    def config(self, name=None):
        return json.loads(self.config_text(name))

    def config_text(self, name=None):
        return base64.b64decode(self.secrets[name or next(iter(self.secrets))]["data"][CONFIG_FILE]).decode()

    @property
    def secret(self):
        return next(iter(self.secrets.values()))

    @property
    def pod(self):
        return next(iter(self.pods.values()))

    def _next(self):
        self.serial += 1
        return self.serial

    def _boot(self, name):
        data, uid = self.secrets[name]["data"], f"pod-{self._next()}"
        if "device_id" not in data:
            assert self.config(name).get("AuthKey"), "a new pod needs a key"
            self.devices.add(device := f"device-{self._next()}")
            data |= encoded(device_id=device)
        data |= encoded(pod_uid=uid)
        running = {"ready": True, "terminating": False, "revision": "r1", "obstacle": ""}
        return running | {"uid": uid, "config_hash": "", "config_time": 0.0, "created": self.now, "has_record": True}

    def _write(self, change):
        name, body = change["name"], change["body"]
        match change["verb"], change["kind"]:
            case "create", "Secret":
                assert name not in self.secrets
                assert {KEY_EXPIRY, KEY_TAGS} == body["metadata"]["annotations"].keys()
                self.secrets[name] = body | {"metadata": body["metadata"] | {"uid": f"secret-{self._next()}"}}
            case "patch", "Secret":
                assert body["metadata"]["uid"] == self.secrets[name]["metadata"]["uid"]
                self.secrets[name] = _merged(self.secrets[name], body)
            case "apply" | "delete", "ConfigMap":
                self.ledger = body
            case "patch", "Pod":
                annotations = body["metadata"]["annotations"]
                self.pods[name] |= {
                    "config_hash": annotations[CONFIG_HASH],
                    "config_time": float(annotations[CONFIG_TIME]),
                }
            case "patch", "StatefulSet":
                self.stateful_set |= body["spec"]
            case "delete", "Secret":
                assert name not in self.pods, "a running pod keeps its Secret"
                del self.secrets[name]
            case "delete", "Pod":
                del self.pods[name]
            case "delete", "StatefulSet":
                self.stateful_set = None


def _merged(live, patch):
    if not isinstance(patch, dict):
        return patch
    merged = (live or {}) | {key: _merged((live or {}).get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value is not None}


def is_idle(plan):
    return not (
        plan["keys_wanted"] or plan["config"] or plan["devices_to_delete"] or plan["removals"] or plan["device_updates"]
    )


def outcome(plan):
    return plan["verdict"]["outcome"]
