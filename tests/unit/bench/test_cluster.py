"""The client and the clean-up, on a real API server."""

from itertools import islice

import pytest

from bench import objects
from bench.api import Api
from bench.objects import OURS, PODS, SECRETS, SERVICES
from bench.sweep import refuse_other_proxies, sweep
from lab.paths import CHECKOUT
from lab.shell import LabError

PEER_RECORDER = {"app.kubernetes.io/managed-by": "tailscale-operator", "app.kubernetes.io/name": "recorder"}
POD = {"containers": [{"name": "main", "image": "busybox"}]}


@pytest.fixture(scope="module")
def api(private_api_server):
    crds = CHECKOUT / "chart/files/crds"
    private_api_server.kubectl("apply", "--server-side", "-f", crds, "-f", CHECKOUT / "lab/manifests/namespaces.yaml")
    private_api_server.kubectl("wait", "--for=condition=Established", "--filename", crds)
    return Api(private_api_server.kubeconfig)


def child(name, parent):
    return {"metadata": {"name": name, "labels": {"tailscale.com/managed": "true", objects.PARENT_NAME: parent}}}


def names(api, collection):
    return {item["name"] for item in api.metadata(collection)}


@pytest.mark.parametrize("whole", [True, False])
def test_following_sees_every_change(api, whole):
    name = f"bench-followed-{whole}".lower()
    states = api.follow(SECRETS, objects.children_of(name), whole=whole)
    assert next(states) == {}
    api.create(SECRETS, child(name, name) | {"data": {"key": "dmFsdWU="}})
    api.delete(f"{SECRETS}/{name}")
    created = next(state[name] for state in islice(states, 10) if state)
    assert ("data" in created) == whole
    assert next(states) == {}


def test_a_sweep_takes_the_benchmarks_objects_despite_finalizers_and_nothing_else(api):
    api.create(SERVICES, {"metadata": {"name": "backend"}, "spec": {"ports": [{"port": 80}]}})
    api.create(SECRETS, {"metadata": {"name": "operator-oauth"}})
    api.create(SECRETS, child("ts-bench-a-0", "bench-a"))
    api.create(SECRETS, {"metadata": {"name": "bench-a-auth-0", "labels": PEER_RECORDER}})
    api.create(PODS, {"metadata": {"name": "nameserver-a", "labels": {"app": "nameserver"}}, "spec": POD})
    for collection, manifest in objects.one_of_each_kind("bench-a", "https://control.test"):
        manifest["metadata"]["finalizers"] = ["tailscale.com/finalizer"]
        api.create(collection, manifest)
    api.create(objects.GROUPS, objects.proxy_group("bench-a", "egress"))
    api.create(objects.GROUP_POLICIES, objects.group_policy("bench-a"))
    bindings = objects.ADMISSION[0]
    for name in ("ts-egress-lab", "ts-egress-other"):
        api.create(bindings, {"metadata": {"name": name}, "spec": {"policyName": name, "validationActions": ["Deny"]}})
    refuse_other_proxies(api)

    sweep(api)
    assert names(api, bindings) == {"ts-egress-other"}
    assert not any(api.metadata(collection, OURS) for collection in objects.PARENTS)
    assert names(api, PODS) == set()
    assert names(api, SERVICES) == {"backend"}
    assert names(api, SECRETS) == {"operator-oauth"}


def test_a_lab_with_other_proxies_is_refused(api):
    api.create(SECRETS, child("ts-hello-0", "hello"))
    with pytest.raises(LabError, match=r"ts-hello-0.*make lab-down"):
        refuse_other_proxies(api)
    api.delete(f"{SECRETS}/ts-hello-0")
