"""The operator with NetBird on, the fake account, and stand-ins for the pods that an API server without nodes lacks."""

import base64
import os
from contextlib import contextmanager
from dataclasses import dataclass

from lightkube import KubeConfig

from lab.netbird.api import running_api
from plugins.plugin_utils.clients.kube import Kube
from plugins.plugin_utils.plans.netbird.names import RouterNames, is_ready, key_of, ready_condition
from tests.conftest import running, wait_for
from tests.support.operator import Operator, install_chart

ZONE = "corp.test"
FLAGS = ("--set=netbird.enabled=true", "--set=netbird.namespaces={netbird,second}")
SETTINGS = {"url": "https://netbird.test", "namespaces": ["netbird"], "client_image": "c", "forwarder_image": "f"}


def stored(written, status=None, **metadata):
    """As the API server would return it."""
    return written | {
        "metadata": written["metadata"] | {"uid": "uid", "generation": 1} | metadata,
        "status": status or {},
    }


def manifest(kind, name, namespace, spec):
    metadata = {"name": name, "namespace": namespace}
    return {"apiVersion": "netbird.io/v1alpha1", "kind": kind, "metadata": metadata, "spec": spec}


def group(name, remote_name=None, namespace="netbird"):
    return manifest("Group", name, namespace, {"name": remote_name or name})


def setup_key(name, namespace="netbird", **spec):
    return manifest("SetupKey", name, namespace, {"name": name, "ephemeral": True} | spec)


def router(name, namespace="netbird", zone=ZONE, **spec):
    return manifest("NetworkRouter", name, namespace, {"dnsZoneRef": {"name": zone}} | spec)


def egress(name, via, host="100.64.0.1", ports=(80,), namespace="default"):
    target = {"fqdn": {"hostname": host}} if host[-1].isalpha() else {"ip": {"address": host}}
    listed = [{"name": f"p{port}", "port": port} for port in ports]
    return manifest("NetworkEgress", name, namespace, _through(via) | {"target": target, "ports": listed})


def network_resource(name, via, namespace="default", **spec):
    return manifest("NetworkResource", name, namespace, _through(via) | {"serviceRef": {"name": name}} | spec)


def _through(via):
    return {"networkRouterRef": RouterNames.of(via)._asdict()}


@dataclass
class NetBirdOperator(Operator):
    admin: Kube | None = None

    @property
    def account(self):
        return self.control.account

    def find(self, kind, name, namespace="netbird"):
        assert self.process.poll() is None, self.log.read_text()
        return self.admin.get(kind, namespace, name)

    def current(self, parent):
        kind, namespace, name = key_of(parent)
        return self.find(kind, name, namespace)

    def until_ready(self, parent):
        """Return the status."""
        return self._until(parent, is_ready, "to be ready")["status"]

    def until_said(self, parent, reason, words=""):
        def said(found):
            condition = ready_condition(found)
            return condition.get("reason") == reason and words in condition["message"]

        return ready_condition(self._until(parent, said, f"to say {reason}: {words}"))["message"]

    def _until(self, parent, condition, what):
        try:
            return wait_for(lambda: condition(found := self.current(parent)) and found, what, timeout=60)
        except AssertionError:
            raise AssertionError(f"{key_of(parent)} was {what}, but: {self.runs(parent)[-3:]}") from None

    def nudge(self, parent):
        """What the periodic check would do."""
        self.admin.patch(*key_of(parent), {"metadata": {"annotations": {"nudge": os.urandom(4).hex()}}})

    def key_in(self, parent):
        secret = self.find("Secret", f"setup-key-{parent['metadata']['name']}", parent["metadata"]["namespace"])
        return secret and base64.b64decode(secret["data"]["setup-key"]).decode()

    def provide_router(self, parent, *addresses):
        """Apply it, and do the Deployment controller's part with a ready pod for each address."""
        names = RouterNames.of(self.apply(parent))
        self.until_said(parent, "Dependency", "pods are not all ready")
        for address in addresses:
            self.add_pod(parent, address)
        deployment = self.find("Deployment", names.workload, names.namespace)
        counts = dict.fromkeys(("replicas", "updatedReplicas", "readyReplicas"), deployment["spec"]["replicas"])
        status = counts | {"observedGeneration": deployment["metadata"]["generation"]}
        self.admin.patch(*key_of(deployment), {"status": status}, "status")
        self.until_ready(parent)
        return parent

    def add_pod(self, parent, address):
        names = RouterNames.of(parent)
        body = {"metadata": {"labels": names.pod_labels}, "spec": {"containers": [{"name": "c", "image": "none"}]}}
        self.admin.create("Pod", names.namespace, f"pod-{address}", body)
        self.set_pod(parent, address, ready=True)

    def set_pod(self, parent, address, ready):
        status = {
            "podIP": address,
            "podIPs": [{"ip": address}],
            "conditions": [{"type": "Ready", "status": str(ready)}],
        }
        self.admin.patch("Pod", RouterNames.of(parent).namespace, f"pod-{address}", {"status": status}, "status")

    def rules(self, parent):
        """The ID, listening port, host and port of each."""
        names = RouterNames.of(parent)
        lines = self.find("ConfigMap", names.forwarder, names.namespace)["data"]["rules"].splitlines()
        return [tuple(line.split()) for line in lines[1:]]

    def load_rules(self, parent, count, **states):
        """Once there are so many rules, report them from each pod, as forwarders do. `states` is by host."""
        names = RouterNames.of(parent)
        wait_for(lambda: len(self.rules(parent)) == count, f"{count} rules")
        text = "".join(f"{rule[0]} {states.get(rule[2], 'forwarding')}\n" for rule in self.rules(parent))
        reports = {pod["metadata"]["uid"]: text for pod in self.admin.items("Pod", names.namespace, names.pod_labels)}
        self.admin.patch("ConfigMap", names.namespace, names.report, {"data": reports})

    def routes(self, member):
        """Where the cluster would send the Service's traffic: a port's name, an address and a port."""
        _, namespace, name = key_of(member)
        return {
            (port["name"], endpoint["addresses"][0], port["port"])
            for one in self.admin.items("EndpointSlice", namespace, {"kubernetes.io/service-name": name})
            for endpoint in one["endpoints"] or []
            for port in one["ports"]
        }


@contextmanager
def installed_for_netbird(server, directory, *flags):
    """Not started. Its environment is the chart's, and Kubernetes' own garbage collector runs beside it."""
    for namespace in ("netbird", "second"):
        server.kubectl("create", "namespace", namespace)
    kubeconfig = install_chart(server, directory, *FLAGS, *flags)
    collector = [
        "kube-controller-manager",
        f"--kubeconfig={server.kubeconfig}",
        "--controllers=garbagecollector,namespace",
        "--leader-elect=false",
        "--secure-port=0",
        "--kube-api-qps=500",
    ]
    with running_api() as api, running(collector, directory):
        api.admin(
            "POST", "/api/dns/zones", {"name": ZONE, "domain": ZONE, "distribution_groups": [api.account.everyone]}
        )
        (directory / "token").write_text(api.token)
        admin = Kube(KubeConfig.from_file(server.kubeconfig))
        (container,) = admin.get("Deployment", "tailscale", "meshwright")["spec"]["template"]["spec"]["containers"]
        environ = {variable["name"]: variable.get("value", "") for variable in container["env"]} | {
            "KUBECONFIG": str(kubeconfig),
            "OPERATOR_NAMESPACE": "tailscale",
            "NETBIRD_MANAGEMENT_URL": api.url,
            "NETBIRD_TOKEN_FILE": str(directory / "token"),
        }
        operator = NetBirdOperator(server, api, os.environ | environ, directory / "operator.log", admin=admin)
        yield operator
        assert api.token not in operator.log.read_text()
