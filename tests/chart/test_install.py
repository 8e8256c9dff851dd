"""The release on a real API server: Pod Security, RBAC, upgrade and uninstall."""

import json
import shutil
from pathlib import Path

import pytest

from codegen.kinds import KINDS

CHART = Path(__file__).parents[2] / "chart"
EVERY_VALUE = Path(__file__).with_name("every-value.yaml").read_text()
AS_OPERATOR = "--as=system:serviceaccount:tailscale:meshwright"


@pytest.fixture(scope="module")
def kubectl(private_api_server, helm):
    helm.install()
    private_api_server.kubectl("create", "namespace", "strict")
    private_api_server.kubectl("label", "namespace", "strict", "pod-security.kubernetes.io/enforce=restricted")
    return private_api_server.kubectl


def can_operator(kubectl, question):
    return kubectl("auth", "can-i", *question.split(), AS_OPERATOR, check=False).stdout.strip()


def try_pod(kubectl, release):
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "operator"}, "spec": release.pod["spec"]}
    return kubectl("create", "--namespace=strict", "--dry-run=server", "--filename=-", stdin=pod, check=False)


@pytest.mark.parametrize(
    "values",
    [
        "",
        pytest.param(EVERY_VALUE, id="every-value"),
        "oauth: {clientId: id, audience: a}",
        "headscale: {url: 'http://headscale', apiKey: key}",
        "operatorConfig: {securityContext: {capabilities: {add: [NET_BIND_SERVICE]}}, podSecurityContext: }",
    ],
)
def test_pod_passes_restricted(kubectl, render, values):
    release = render(values)
    assert try_pod(kubectl, release).stderr == ""
    assert release.container["securityContext"]["readOnlyRootFilesystem"]


def test_restricted_is_really_enforced(kubectl, render):
    release = render("operatorConfig: {podSecurityContext: {runAsNonRoot: false}}")
    assert "violates PodSecurity" in try_pod(kubectl, release).stderr


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        *((f"update {kind.plural}", "yes") for kind in KINDS),
        *((f"patch {kind.plural} --subresource=status", "yes") for kind in KINDS),
        ("update ingresses -n default", "yes"),
        ("patch ingresses --subresource=status -n default", "yes"),
        ("list endpointslices -n default", "yes"),
        ("get events -n default", "yes"),
        ("create deployments -n tailscale", "yes"),
        ("patch configmaps -n tailscale", "yes"),
        ("watch services --all-namespaces", "yes"),
        ("patch services --subresource=status -n default", "yes"),
        ("create events -n default", "yes"),
        ("watch crd/servicemonitors.monitoring.coreos.com", "yes"),
        ("create statefulsets -n tailscale", "yes"),
        ("delete pods -n tailscale", "yes"),
        ("update leases/meshwright -n tailscale", "yes"),
        *((f"delete {kind.plural}", "no") for kind in KINDS if kind.name != "ProxyGroup"),
        ("create proxygroups", "no"),
        ("patch validatingadmissionpolicies/meshwright-proxy-groups", "yes"),
        ("patch validatingadmissionpolicies/meshwright-grants", "no"),
        ("create validatingadmissionpolicies", "no"),
        ("impersonate users", "no"),
        ("create ingresses -n default", "no"),
        ("patch endpointslices -n default", "no"),
        ("create deployments -n default", "no"),
        ("get configmaps/coredns -n kube-system", "no"),
        ("list crd", "no"),
        ("get secrets -n default", "no"),
        ("create services -n default", "no"),
        ("delete services -n default", "no"),
        ("list pods --all-namespaces", "no"),
        ("create pods --subresource=exec -n tailscale", "no"),
        ("escalate roles -n default", "no"),
        ("bind clusterroles -n tailscale", "no"),
        ("update leases/other -n tailscale", "no"),
    ],
)
def test_permissions(kubectl, question, answer):
    assert can_operator(kubectl, question) == answer


def test_operator_gets_tokens_for_itself_only(kubectl):
    kubectl("create", "serviceaccount", "other", "-n", "tailscale")
    request = ("create", "token", "--audience=example", "-n", "tailscale", AS_OPERATOR)
    assert kubectl(*request, "meshwright", check=False).stderr == ""
    assert "forbidden" in kubectl(*request, "other", check=False).stderr


def test_managing_coredns_opens_one_config_map_until_it_is_turned_off(kubectl, helm, eventually):
    kubectl("create", "namespace", "dns")
    helm.install("coreDNS: {manage: true, namespace: dns, configMap: corefile}")
    eventually(lambda: can_operator(kubectl, "patch configmaps/corefile -n dns") == "yes", "the Role")
    kubectl("get", "configmaps", "--field-selector=metadata.name=corefile", "-n", "dns", AS_OPERATOR)
    for question in ("list configmaps", "get configmaps/other", "delete configmaps/corefile"):
        assert can_operator(kubectl, f"{question} -n dns") == "no"

    helm.install("coreDNS: {manage: false}")
    eventually(lambda: can_operator(kubectl, "patch configmaps/corefile -n dns") == "no", "the Role to go")


def grant(kubectl, kind, name="ts-a", **fields):
    manifest = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": kind, "metadata": {"name": name}} | fields
    return kubectl("apply", "--server-side", "-f-", "-n", "tailscale", AS_OPERATOR, stdin=manifest, check=False).stderr


OWN_SECRET = {
    "apiGroups": [""],
    "resources": ["secrets"],
    "resourceNames": ["ts-a-0"],
    "verbs": ["get", "patch", "update"],
}
OWN_ROLE = {"apiGroup": "rbac.authorization.k8s.io", "kind": "Role", "name": "ts-a"}
PROXY = {"kind": "ServiceAccount", "name": "ts-a", "namespace": "tailscale"}


@pytest.mark.parametrize(("fenced", "may_escalate"), [("false", "no"), ("true", "yes")])
def test_operator_can_grant_what_a_proxy_needs_and_nothing_else(kubectl, helm, eventually, fenced, may_escalate):
    helm.install(f"rbac: {{fencedEscalation: {fenced}}}")
    eventually(lambda: can_operator(kubectl, "escalate roles -n tailscale") == may_escalate, "the Role")
    eventually(lambda: "Meshwright may" in grant(kubectl, "Role", "other", rules=[]), "the policy")
    for wider in (
        {"resourceNames": []},
        {"resourceNames": ["operator-oauth"]},
        {"resources": ["*"]},
        {"verbs": ["list"]},
    ):
        assert "forbidden" in grant(kubectl, "Role", rules=[OWN_SECRET | wider])
    assert grant(kubectl, "Role", rules=[OWN_SECRET]) == ""
    for role, subject in (
        (OWN_ROLE | {"name": "meshwright"}, PROXY),
        (OWN_ROLE | {"kind": "ClusterRole", "name": "admin"}, PROXY),
        (OWN_ROLE, PROXY | {"namespace": "default"}),
        (OWN_ROLE, {"kind": "Group", "name": "system:authenticated"}),
    ):
        assert "forbidden" in grant(kubectl, "RoleBinding", roleRef=role, subjects=[subject])
    assert grant(kubectl, "RoleBinding", roleRef=OWN_ROLE, subjects=[PROXY]) == ""
    kubectl("delete", "role,rolebinding", "ts-a", "-n", "tailscale")


def test_upgrade_changes_crds_and_uninstall_keeps_users_objects(kubectl, helm, tmp_path):
    connector = {"apiVersion": "tailscale.com/v1alpha1", "kind": "Connector", "metadata": {"name": "kept"}}
    kubectl("create", "--filename=-", stdin=connector | {"spec": {"exitNode": True}})
    kubectl("create", "secret", "generic", "operator-oauth", "--from-literal=client_id=id", "-n", "tailscale")
    newer = shutil.copytree(CHART, tmp_path / "chart")
    crd = newer / "files/crds/connectors.yaml"
    crd.write_text(crd.read_text().replace("- cn\n", "- cn\n      - newer\n"))

    helm.install(chart=newer)
    names = json.loads(kubectl("get", "crd", "connectors.tailscale.com", "--output=json").stdout)["spec"]["names"]
    assert names["shortNames"] == ["cn", "newer"]

    helm.run("uninstall", "meshwright")
    assert kubectl("get", "deployments", "-n", "tailscale", "--output=name").stdout == ""
    kubectl("get", "connector", "kept")
    kubectl("delete", "secret", "operator-oauth", "-n", "tailscale")

    helm.install(EVERY_VALUE)
    kubectl("get", "connector", "kept")


@pytest.mark.parametrize(("replicas", "unavailable"), [(1, 0), (3, 1)])
def test_a_rollout_keeps_one_pod_and_needs_no_spare_node_for_several(render, replicas, unavailable):
    strategy = render({"operatorConfig": {"replicas": replicas}}).deployment["spec"]["strategy"]
    assert strategy["rollingUpdate"] == {"maxSurge": 1, "maxUnavailable": unavailable}


def test_an_upgrade_from_tailscales_chart_deletes_nothing_that_is_in_use(kubectl, helm, tmp_path):
    theirs = tmp_path / "theirs"
    (theirs / "templates").mkdir(parents=True)
    (theirs / "Chart.yaml").write_text("{apiVersion: v2, name: theirs, version: 1.0.0}")
    (theirs / "templates/account.yaml").write_text("{apiVersion: v1, kind: ServiceAccount, metadata: {name: proxies}}")
    crd = (CHART / "files/crds/connectors.yaml").read_text().replace("helm.sh/resource-policy: keep", "theirs: 'yes'")
    (theirs / "templates/crd.yaml").write_text(crd)
    helm.install(chart=theirs)
    kubectl("run", "proxy", "--image=proxy", '--overrides={"spec":{"serviceAccountName":"proxies"}}', "-n", "tailscale")

    with pytest.raises(AssertionError, match="would delete the CRDs"):
        helm.install("installCRDs: false")
    helm.install()
    kubectl("get", "serviceaccount/proxies", "role/proxies", "rolebinding/proxies", "-n", "tailscale")
    kubectl("delete", "pod", "proxy", "-n", "tailscale")
    helm.install()
    assert "proxies" not in kubectl("get", "serviceaccounts,roles,rolebindings", "-n", "tailscale").stdout
