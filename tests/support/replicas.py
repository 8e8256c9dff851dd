"""Plays the StatefulSet controller, kubelet and containerboot for groups. The molecule scenarios use real ones."""

import base64
import json
from contextlib import suppress
from itertools import count

from lightkube import KubeConfig

from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import Kube
from plugins.plugin_utils.plans.names import MANAGED, PARENT_TYPE, PROXY_GROUP
from plugins.plugin_utils.plans.summaries import secret_text
from plugins.plugin_utils.plans.tailscaled import encode

NAMESPACE, SUFFIX = "tailscale", "example.ts.net"


class Replicas:
    def __init__(self, server):
        self.kube = Kube(KubeConfig.from_file(server.kubeconfig))
        self.frozen = set()
        """Pods that load no config."""
        self._serial = count(1)

    def step(self):
        sets = self.children("StatefulSet", {PARENT_TYPE: "proxygroup"})
        wanted = {f"{one['metadata']['name']}-{i}": one for one in sets for i in range(one["spec"]["replicas"])}
        with suppress(CallError):
            for pod in self.children("Pod", {PARENT_TYPE: "proxygroup"}):
                if pod["metadata"]["name"] not in wanted or "deletionTimestamp" in pod["metadata"]:
                    self.kube.delete("Pod", NAMESPACE, pod["metadata"]["name"], {"gracePeriodSeconds": 0})
            for one in sets:
                status = {"observedGeneration": one["metadata"]["generation"], "updateRevision": "r1", "replicas": 0}
                self.kube.patch("StatefulSet", NAMESPACE, one["metadata"]["name"], {"status": status}, "status")
            for name, one in wanted.items():
                pod = self.kube.get("Pod", NAMESPACE, name) or self._start(name, one)
                if name not in self.frozen and self.kube.get("Secret", NAMESPACE, f"{name}-config"):
                    self._report(name, pod, one["metadata"]["name"])

    def children(self, kind, labels):
        return list(self.kube.items(kind, NAMESPACE, {MANAGED: "true", **labels}))

    def shared(self, group):
        """The files that the group's pods mount."""
        found = [self.kube.get("ConfigMap", NAMESPACE, f"{group}-{kind}-config") for kind in ("egress", "ingress")]
        data = next(filter(None, found), {}).get("binaryData", {})
        return {name: json.loads(base64.b64decode(text)) for name, text in data.items()}

    def config(self, pod):
        return json.loads(*secret_text(self.kube.get("Secret", NAMESPACE, f"{pod}-config")).values())

    def issue(self, domain, text):
        self.kube.patch("Secret", NAMESPACE, domain, {"data": encode({"tls.crt": text, "tls.key": "canary"})})

    def _start(self, name, stateful_set):
        template, serial = stateful_set["spec"]["template"], next(self._serial)
        labels = template["metadata"]["labels"] | {"controller-revision-hash": "r1"}
        self.kube.create(
            "Pod", NAMESPACE, name, {"metadata": {"labels": labels}, "spec": template["spec"] | {"nodeName": "n"}}
        )
        status = {"conditions": [{"type": "Ready", "status": "True"}], "podIPs": [{"ip": f"10.244.0.{serial}"}]}
        return self.kube.patch("Pod", NAMESPACE, name, {"status": status}, "status")

    def _report(self, name, pod, group):
        config, shared = self.config(name), {}
        with suppress(ValueError):
            shared = self.shared(group)
        prefs = {key: config.get(key) for key in ("Hostname", "AdvertiseServices", "AppConnector")}
        serve = shared.get("serve-config.json", {})
        if service := config.get("APIServerProxy", {}).get("ServiceName"):
            serve = {"Services": {service: {}}}
        state = {
            "pod_uid": pod["metadata"]["uid"],
            "device_id": name,
            "device_fqdn": f"{config['Hostname']}.{SUFFIX}.",
            "https_endpoint": f"{config['Hostname']}.{SUFFIX}",
            "_current-profile": "profile-1",
            "profile-1": json.dumps(prefs | {"RouteAll": config.get("acceptRoutes")}),
            "_serve_1": json.dumps(serve),
        }
        if "egress-services" in shared:
            services = {
                key: one | {"tailnetTargetIPs": _targets(one)} for key, one in shared["egress-services"].items()
            }
            state["egress-services"] = json.dumps({"services": services})
        else:
            state["ingress-config.json"] = json.dumps({"configs": shared.get("ingress-config.json")})
        self.kube.patch("Secret", NAMESPACE, name, {"data": encode(state)})
        for secret in self.children("Secret", {PROXY_GROUP: group}) if name.endswith("-0") else ():
            hostname = secret["metadata"]["name"].partition(".")[0]
            if f"svc:{hostname}" in (serve.get("Services") or {}) and not secret["data"]["tls.crt"]:
                self.issue(secret["metadata"]["name"], f"certificate {next(self._serial)}")


def _targets(entry):
    target = entry["tailnetTarget"]
    return [target["ip"]] if target["ip"] else None if target["fqdn"].startswith("nobody.") else ["100.64.0.9"]
