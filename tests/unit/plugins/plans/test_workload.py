import pytest

from plugins.plugin_utils.plans.proxyclass import proxyclass_plan
from tests.support.objects import World, connector, outcome, service


def workload(spec, **environ):
    return World(spec, **environ).plan(connector(proxyClass="c"))["workload"]


def pod(**fields):
    return {"statefulSet": {"pod": fields}}


def env_of(values):
    return {variable["name"]: variable.get("value") for variable in values["container"]["env"]}


def test_a_classes_labels_cannot_break_the_selector():
    labels = workload(pod(labels={"app": "mine", "tailscale.com/managed": "false", "team": "a"}))["pod_labels"]
    assert (labels["app"], labels["tailscale.com/managed"], labels["team"]) == ("parent-uid", "true", "a")


def test_a_classes_env_replaces_ours_without_a_repeat():
    values = workload(pod(tailscaleContainer={"env": [{"name": "TS_DEBUG_FIREWALL_MODE", "value": "iptables"}]}))
    assert env_of(values)["TS_DEBUG_FIREWALL_MODE"] == "iptables"
    assert len(env_of(values)) == len(values["container"]["env"])


def test_a_security_context_replaces_ours_whole():
    values = workload(pod(tailscaleContainer={"securityContext": {"capabilities": {"add": ["NET_ADMIN"]}}}))
    assert values["container"]["securityContext"] == {"capabilities": {"add": ["NET_ADMIN"]}}
    assert values["init_container"]["securityContext"] == {"privileged": True}


@pytest.mark.parametrize(
    ("parent", "spec", "needed"),
    [
        (service(), None, False),
        (service(), pod(tailscaleContainer={"securityContext": {"privileged": False}}), True),
        (service(type="ExternalName", externalName="db.example.com"), None, True),
        (connector(), None, True),
    ],
)
def test_an_init_container_turns_on_forwarding_where_containerboot_does_not(parent, spec, needed):
    assert bool(World(spec).plan(parent)["workload"]["init_container"]) is needed


def test_the_operators_defaults_hold_until_a_class_sets_the_field():
    environ = {"PROXY_PRIORITY_CLASS_NAME": "high", "PROXY_IMAGE_PULL_SECRETS": "a, b"}
    assert workload(pod(priorityClassName="low"), **environ)["pod_fields"] == {
        "priorityClassName": "low",
        "imagePullSecrets": [{"name": "a"}, {"name": "b"}],
    }


@pytest.mark.parametrize(
    ("metrics", "debug", "ports"),
    [(False, None, []), (True, None, ["metrics", "debug"]), (True, False, ["metrics"]), (False, True, ["debug"])],
)
def test_debug_follows_metrics_unless_it_is_set(metrics, debug, ports):
    container = {} if debug is None else {"debug": {"enable": debug}}
    values = workload({"metrics": {"enable": metrics}} | pod(tailscaleContainer=container))
    assert [port["name"] for port in values["container"].get("ports", [])] == ports
    assert env_of(values)["TS_LOCAL_ADDR_PORT"] == ("$(POD_IP):9002" if metrics else "127.0.0.1:9002")


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ({}, False),
        ({"tailscale": {"acceptRoutes": True}}, True),
        ({"tailscaledConfig": {"acceptRoutes": "true"}}, True),
        ({"tailscaledConfig": {"acceptRoutes": "false"}}, False),
    ],
)
def test_accept_routes_in_both_spellings(spec, expected):
    world = World(spec)
    world.reconcile(connector(proxyClass="c"))
    assert world.config()["acceptRoutes"] is expected


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        (pod(labels={"a b": "c"}), "spec.statefulSet.pod.labels"),
        (pod(annotations={"{{ 7*7 }}": "c"}), "spec.statefulSet.pod.annotations"),
        (pod(tailscaleContainer={"env": [{"name": "TS_EXTRA_ARGS"}]}), "spec.statefulSet.pod.tailscaleContainer.env"),
        (pod(tailscaleInitContainer={"image": "a b"}), "spec.statefulSet.pod.tailscaleInitContainer.image"),
    ],
)
def test_an_invalid_class_is_named_on_itself_and_on_its_users(spec, field):
    world = World(spec)
    assert proxyclass_plan({"spec": spec}, world.settings, False)["outcome"]["message"].startswith(f"{field}: ")
    plan = world.plan(connector(proxyClass="c"))
    assert f'spec.proxyClass: ProxyClass "c" is invalid: {field}: ' in outcome(plan)["message"]
    assert not plan["keys_wanted"]
