"""NetBird alone, Tailscale alone and both: what each installs, and what the API server then enforces."""

import json

import pytest

from codegen.api_docs import example
from codegen.kinds import KINDS
from codegen.netbird import NETBIRD_KINDS
from tests.support.netbird import egress, network_resource, router, setup_key

AS_OPERATOR = "--as=system:serviceaccount:tailscale:meshwright"
ALONE = "{netbird: {enabled: true, namespaces: [routers]}, tailscale: {enabled: false}}"
BOTH = "netbird: {enabled: 'true', namespaces: 'routers, tailscale'}"
MAIN = router("main")


@pytest.fixture(scope="module")
def kubectl(private_api_server, helm):
    private_api_server.kubectl("create", "namespace", "routers")
    helm.install(ALONE)
    return private_api_server.kubectl


def try_creating(kubectl, manifest, *flags):
    manifest = manifest | {"metadata": manifest["metadata"] | {"namespace": "routers"}}
    return kubectl("create", "--dry-run=server", "-ojson", "--filename=-", *flags, stdin=manifest, check=False)


@pytest.mark.parametrize(
    ("values", "kinds", "mounts"),
    [
        ("", KINDS, {"/oauth"}),
        (ALONE, NETBIRD_KINDS, {"/netbird"}),
        (BOTH, KINDS + NETBIRD_KINDS, {"/oauth", "/netbird"}),
    ],
)
def test_each_combination_installs_only_its_own(render, values, kinds, mounts):
    release, groups = render(values), {kind.group for kind in kinds}
    crds = release.of_kind("CustomResourceDefinition")
    assert {crd["spec"]["names"]["kind"] for crd in crds} == {kind.name for kind in kinds}
    rights = json.dumps([role["rules"] for role in release.of_kind("Role") + release.of_kind("ClusterRole")])
    assert {group for group in ("tailscale.com", "netbird.io") if group in rights} == groups
    assert {mount["mountPath"] for mount in release.container["volumeMounts"]} == mounts | {"/tmp"}
    assert bool(release.of_kind("IngressClass")) == ("tailscale.com" in groups) == ("kubectl annotate" in release.notes)
    assert ("NETBIRD_MANAGEMENT_URL" in release.env) == ("netbird.io" in groups) == ("NB_API_KEY" in release.notes)


def test_netbird_alone_gets_nothing_that_tailscales_values_ask_for(render):
    asking = ("--set=apiServerProxyConfig.mode=true", "--set=coreDNS.manage=true", "--set=oauth.clientId=a")
    assert {item["metadata"]["name"] for item in render(ALONE, "--set=installCRDs=false", *asking).objects} == {
        "meshwright",
        "meshwright-netbird",
    }


def test_the_values_reach_the_pod(render):
    release = render("netbird: {enabled: true, managementURL: 'https://nb.example', tokenSecret: {name: a, key: b}}")
    assert (release.env["NETBIRD_MANAGEMENT_URL"], release.env["NETBIRD_NAMESPACES"]) == (
        "https://nb.example",
        "tailscale",
    )
    secret = {"secretName": "a", "items": [{"key": "b", "path": "token"}], "optional": True}
    assert {"name": "netbird-token", "secret": secret} in release.pod["spec"]["volumes"]


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ("tailscale: {enabled: false}", "turn one of them on"),
        ("netbird: {enabled: true, namespaces: ['*']}", "not a namespace's name"),
        ("netbird: {enabled: true, managementURL: api.netbird.io}", "managementURL"),
    ],
)
def test_bad_values_are_refused(refusal, values, words):
    assert words in refusal(values)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("get secrets -n routers", "yes"),
        ("create services -n default", "yes"),
        *((f"{verb} secrets -n {where}", "no") for verb in ("get", "list") for where in ("default", "tailscale")),
        ("create deployments -n default", "no"),
        ("create setupkeys -n default", "no"),
        ("delete services -n default", "no"),
        ("escalate roles -n routers", "no"),
        ("create statefulsets -n tailscale", "no"),
        ("watch ingresses --all-namespaces", "no"),
    ],
)
def test_permissions_of_netbird_alone(kubectl, question, answer):
    assert kubectl("auth", "can-i", *question.split(), AS_OPERATOR, check=False).stdout.strip() == answer


@pytest.mark.parametrize("kind", NETBIRD_KINDS, ids=lambda kind: kind.name)
def test_documented_example_is_accepted_and_parses(kubectl, kind):
    kind.spec.model_validate(json.loads(try_creating(kubectl, example(kind)).stdout)["spec"])


def edited(manifest, **spec):
    return manifest | {"spec": manifest["spec"] | spec}


DB = egress("db", MAIN)


@pytest.mark.parametrize(
    ("manifest", "words"),
    [
        (edited(DB, ports=[{"name": "a", "port": 80}, {"name": "b", "port": 80}]), "each port number"),
        (edited(DB, ports=[{"name": "a", "port": 80}, {"name": "a", "port": 81}]), "each port name"),
        (edited(DB, target={}), "exactly one of ip or fqdn"),
        (
            edited(DB, target={"ip": {"address": "10.0.0.1"}, "fqdn": {"hostname": "a.test"}}),
            "exactly one of ip or fqdn",
        ),
        (egress("db", MAIN, "10.0.0.0/8"), "valid IPv4 or IPv6"),
        (egress("db", MAIN, "*.corp.test"), "spec.target.fqdn.hostname"),
        (setup_key("key", autoGroups=[{"id": "a", "name": "b"}]), "Exactly one of id, name, or localRef"),
        (setup_key("key", duration="7d"), "spec.duration"),
        (network_resource("web", MAIN, groups=[{}]), "Exactly one of id, name, or localRef"),
        (router("main", namespaceSelector={"matchExpressions": [{"key": "a", "operator": "In"}]}), "need values"),
    ],
)
def test_a_bad_spec_is_refused(kubectl, manifest, words):
    assert words in try_creating(kubectl, manifest).stderr


@pytest.mark.parametrize(
    ("manifest", "change"),
    [
        (DB, {"networkRouterRef": {"name": "other"}}),
        (network_resource("web", MAIN), {"networkRouterRef": {"namespace": "other"}}),
        *(
            (setup_key("key", "routers", duration="1h"), change)
            for change in ({"duration": "2h"}, {"ephemeral": False}, {"allowExtraDnsLabels": True})
        ),
    ],
)
def test_what_netbird_cannot_change_is_immutable(kubectl, manifest, change):
    kubectl("apply", "--filename=-", stdin=manifest)
    patch = ("patch", "--filename=-", "--type=merge", "--patch", json.dumps({"spec": change}))
    assert "is immutable" in kubectl(*patch, stdin=manifest, check=False).stderr


def test_the_sdks_annotations_are_refused(kubectl, eventually):
    steering = DB | {"metadata": {"name": "db", "annotations": {"ansible.sdk.operatorframework.io/verbosity": "9"}}}
    eventually(lambda: "remove the annotation" in try_creating(kubectl, steering).stderr, "the policy")


@pytest.mark.parametrize("values", [ALONE, BOTH], ids=["alone", "both"])
def test_the_operator_can_grant_a_router_only_its_report(kubectl, helm, eventually, values):
    def refusal(name, resource, resource_name):
        rule = {"apiGroups": [""], "resources": [resource], "resourceNames": [resource_name], "verbs": ["patch"]}
        role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "Role", "metadata": {"name": name}}
        return try_creating(kubectl, role | {"rules": [rule]}, AS_OPERATOR).stderr

    helm.install(values)
    ours = "networkrouter-a-forwarder"
    eventually(lambda: "its own report" in refusal(ours, "secrets", "networkrouter-a-report"), "the policy")
    assert "its own report" in refusal(ours, "configmaps", ours)
    eventually(lambda: "may write only" in refusal("other", "configmaps", "report"), "the policy")
    assert refusal(ours, "configmaps", "networkrouter-a-report") == ""
