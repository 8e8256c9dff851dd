"""Children as Tailscale's operator leaves them, for the kinds that the migration scenario cannot run under it."""

import pytest

from plugins.plugin_utils.plans.names import ABANDON, MANAGED, PARENT_NAME, PARENT_TYPE
from plugins.plugin_utils.plans.tailscaled import encode
from tests.support.operator import resource, service

RELAY_LABELS = {MANAGED: "true", PARENT_TYPE: "peerrelay", PARENT_NAME: "old"}
RECORDER_LABELS = {"app.kubernetes.io/name": "recorder", "app.kubernetes.io/instance": "old"}


def leave(operator, kind, name, labels, api_version="v1", **fields):
    metadata = {"name": name, "namespace": "tailscale", "labels": labels}
    manifest = {"apiVersion": api_version, "kind": kind, "metadata": metadata, **fields}
    operator.server.kubectl("create", "--field-manager=operator", "-f-", stdin=manifest)
    return manifest


@pytest.mark.parametrize(
    ("parent", "name", "labels", "leftover"),
    [
        (resource("PeerRelay", "old"), "peerrelay-old", RELAY_LABELS, "peerrelay-old-0-config"),
        (resource("Recorder", "old", enableUI=True), "old", RECORDER_LABELS, "old-auth-0"),
    ],
)
def test_the_identity_and_the_selector_stay_and_the_old_template_goes(
    operator, eventually, parent, name, labels, leftover
):
    template = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "theirs", "image": "theirs"}]}}
    spec = {"selector": {"matchLabels": labels}, "template": template}
    stateful_set = leave(operator, "StatefulSet", name, labels, "apps/v1", spec=spec)
    state = leave(operator, "Secret", f"{name}-0", labels, data=encode({"device_id": name, "_machinekey": "canary"}))
    leave(operator, "Secret", leftover, labels | {"tailscale.com/secret-type": "config"})
    leave(operator, "ServiceAccount", name, labels)
    operator.control.devices[name] = {"nodeId": name}
    keys = operator.control.calls("/keys")

    operator.apply(parent)
    eventually(lambda: "theirs" not in str(operator.get(stateful_set)["spec"]), "our template")
    taken = operator.get(stateful_set)
    assert (taken["metadata"]["generation"], taken["spec"]["selector"]) == (2, spec["selector"])
    assert state["data"].items() <= operator.get(state)["data"].items()
    assert operator.control.calls("/keys") == keys

    operator.delete(parent)
    assert operator.control.calls(f"DELETE /api/v2/device/{name}")
    assert "old" not in operator.server.kubectl("get", "secrets,statefulsets", "-n", "tailscale", "-oname").stdout


def test_finalizers_that_only_tailscales_operator_knows_hold_nothing_up(operator, eventually):
    held = [
        (resource("ProxyClass", "held"), "tailscale.com/finalizer"),
        (service("held", {}), "tailscale.com/service-pg-finalizer"),
        (service("child", {}, "tailscale"), "tailscale.com/dns-records-reconciler"),
    ]
    for manifest, finalizer in held:
        operator.apply(manifest | {"metadata": manifest["metadata"] | {"finalizers": [finalizer]}})
    eventually(lambda: not any("finalizers" in operator.get(one)["metadata"] for one, _ in held), "their removal")


def test_deletion_waits_for_the_control_server_until_the_devices_are_abandoned(operator, provide, eventually):
    parent = resource("Connector", "stuck", exitNode=True)
    secret = provide(parent)["Secret"]
    operator.apply(
        secret
        | {
            "metadata": {"name": secret["metadata"]["name"], "namespace": "tailscale"},
            "data": encode({"device_id": "stuck"}),
        }
    )
    operator.control.script["DELETE /api/v2/device/stuck"] = [(503, {})] * 1000
    operator.server.kubectl("delete", "connector", "stuck", "--wait=false")
    eventually(lambda: "answered 503" in operator.ready(parent)["message"], "the reason")
    assert ABANDON in operator.ready(parent)["message"]
    operator.server.kubectl("annotate", "connector", "stuck", f"{ABANDON}=true")
    operator.server.kubectl("wait", "--for=delete", "connector/stuck", "--timeout=60s")
    assert not operator.children(parent)
