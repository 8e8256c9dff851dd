"""ProxyGroups and their members on a real API server, with scripted replicas."""

import json
import random

import pytest

from plugins.plugin_utils.plans.groups.tailscale_service import OWNERS
from plugins.plugin_utils.plans.names import PARENT_NAME, PROXY_GROUP, SECRET_TYPE
from tests.support.operator import resource, service
from tests.support.replicas import NAMESPACE, SUFFIX, Replicas

KINDS = ("ConfigMap", "EndpointSlice", "PodDisruptionBudget", "Role", "RoleBinding", "Secret", "Service", "StatefulSet")


@pytest.fixture(scope="module")
def replicas(operator):
    return Replicas(operator.server)


@pytest.fixture
def until(replicas, eventually):
    return lambda condition, what: eventually(lambda: replicas.step() or condition(), what, timeout=40)


@pytest.fixture
def ready(operator, until):
    def ready(*manifests):
        for manifest in manifests:
            operator.apply(manifest)
        for manifest in manifests:
            until(lambda one=manifest: operator.ready(one).get("status") == "True", manifest["metadata"]["name"])

    return ready


@pytest.fixture
def told(operator, until):
    def told(manifest, text):
        operator.apply(manifest)
        until(lambda: text in operator.ready(manifest).get("message", ""), text)

    return told


@pytest.fixture(autouse=True)
def leaves_nothing(operator, replicas, until):
    """Groups go first, which must hold up no member."""
    yield
    replicas.frozen.clear()
    for kinds in ("proxygroups", "services,ingresses"):
        chosen = (kinds, "--field-selector=metadata.name!=kubernetes")
        operator.server.kubectl("delete", *chosen, "--wait=false")
        until(lambda chosen=chosen: not operator.server.kubectl("get", *chosen, "-oname").stdout, f"the end of {kinds}")
    assert not [one["metadata"]["name"] for kind in KINDS for one in replicas.children(kind, {})]
    assert not [name for name, one in operator.control.services.items() if "meshwright-" in json.dumps(one)]
    assert "fault in Meshwright" not in operator.log.read_text()
    operator.control.services.clear()


def group(name, group_type, **spec):
    return resource("ProxyGroup", name, type=group_type, **spec)


def egress(name, on, target="100.64.0.7", ports=({"port": 80},)):
    key = "tailscale.com/tailnet-fqdn" if target.endswith(".net") else "tailscale.com/tailnet-ip"
    return service(name, {key: target, PROXY_GROUP: on}, ports=list(ports))


def exposed(name, on, hostname=""):
    annotations = {PROXY_GROUP: on, "tailscale.com/hostname": hostname or name}
    return service(name, annotations, type="LoadBalancer", loadBalancerClass="tailscale")


def backed(operator, manifest, is_ready=True):
    name = manifest["metadata"]["name"]
    labels = {"kubernetes.io/service-name": name, "meshwright.io/claimed": "true"}
    operator.apply(
        {
            "apiVersion": "discovery.k8s.io/v1",
            "kind": "EndpointSlice",
            "metadata": {"name": name, "namespace": "default", "labels": labels},
            "addressType": "IPv4",
            "endpoints": [{"addresses": ["10.244.1.1"], "conditions": {"ready": is_ready}}],
        }
    )
    return manifest


def ingress(name, on, hostname=""):
    spec = {
        "ingressClassName": "tailscale",
        "tls": [{"hosts": [hostname or name]}],
        "defaultBackend": {"service": {"name": "kubernetes", "port": {"number": 443}}},
    }
    metadata = {"name": name, "namespace": "default", "annotations": {PROXY_GROUP: on}}
    return {"apiVersion": "networking.k8s.io/v1", "kind": "Ingress", "metadata": metadata, "spec": spec}


def address(operator, manifest):
    return [one.get("hostname") for one in operator.get(manifest)["status"]["loadBalancer"].get("ingress", [])][:1]


def routed(replicas, name):
    slices = replicas.children("EndpointSlice", {PARENT_NAME: name})
    return sorted(endpoint["targetRef"]["name"] for one in slices for endpoint in one["endpoints"] or [])


def test_a_slice_holds_only_the_pods_that_have_the_members_current_entry(operator, replicas, ready, until):
    db, web = egress("db", "out"), egress("web", "out")
    ready(group("out", "egress"), db, web)
    until(lambda: routed(replicas, "db") == routed(replicas, "web") == ["out-0", "out-1"], "both pods")
    before = replicas.shared("out")["egress-services"]
    replicas.frozen.add("out-1")
    operator.apply(egress("db", "out", ports=[{"port": 80, "name": "a"}, {"port": 53, "protocol": "UDP", "name": "b"}]))
    until(lambda: operator.ready(db)["reason"] == "PartiallyReadyToRouteTraffic", "one pod")
    assert (routed(replicas, "db"), routed(replicas, "web")) == (["out-0"], ["out-0", "out-1"])
    after = replicas.shared("out")["egress-services"]
    assert all(port in after[key]["ports"] for key, entry in before.items() for port in entry["ports"])


@pytest.mark.parametrize(
    ("edit", "text"),
    [
        (egress("db", "out", "100.64.0.300"), "is not an IP address"),
        (egress("db", "out", ports=[{"port": 80, "protocol": "SCTP"}]), "only TCP and UDP"),
        (egress("db", "typo"), 'no ProxyGroup "typo"'),
        (egress("db", "out", "10.1.2.3"), "no replica accepts routes"),
        (egress("db", "out", "fd7a:115c:a1e0::7"), "no Service addresses in the family"),
    ],
)
def test_a_bad_edit_is_named_and_the_last_good_entry_stays(replicas, ready, told, edit, text):
    ready(group("out", "egress", replicas=1), egress("db", "out"))
    before = replicas.shared("out")
    told(edit, text)
    assert (replicas.shared("out"), routed(replicas, "db")) == (before, ["out-0"])


def test_a_target_that_no_replica_sees_is_named(ready, told):
    ready(group("out", "egress", replicas=1))
    told(egress("db", "out", "nobody.example.ts.net"), "do not see nobody.example.ts.net")


def test_members_are_routed_while_the_groups_own_spec_is_refused(replicas, ready, told, until):
    ready(group("out", "egress"), egress("db", "out"))
    told(group("out", "egress", proxyClass="typo"), 'no ProxyClass "typo"')
    ready(egress("late", "out"))


def test_whatever_is_deleted_or_damaged_comes_back(operator, replicas, ready, until):
    site = ingress("site", "in")
    operator.apply(site)
    ready(group("out", "egress"), group("in", "ingress"), egress("db", "out"), backed(operator, exposed("app", "in")))
    until(lambda: address(operator, site) and len(routed(replicas, "db")) == 2, "all members")

    def made():
        found = [(kind, one) for kind in KINDS for one in replicas.children(kind, {})]
        return {
            (kind, one["metadata"]["name"]): [one.get(key) for key in ("binaryData", "rules", "endpoints", "ports")]
            + [one.get("data") if kind == "ConfigMap" else None]
            for kind, one in found
            if one["metadata"]["labels"].get(SECRET_TYPE) != "state" and kind != "StatefulSet"
        }

    until(lambda: all('"serving":1' not in json.dumps(one).replace("\\", "") for one in made().values()), "rest")
    before, services = made(), dict(operator.control.services)
    for kind, name in before:
        replicas.kube.delete(kind, NAMESPACE, name, {})
        until(lambda: made() == before, f"{kind} {name}")
        if kind == "ConfigMap":
            live = replicas.kube.get(kind, NAMESPACE, name)
            # The ledger ignores a key that is no ordinal.
            added = [] if name.endswith("-devices") else ["junk"]
            damage = {key: dict.fromkeys([*live[key], *added], "junk") for key in ("data", "binaryData") if key in live}
            if not name.startswith("svc."):
                replicas.kube.patch(kind, NAMESPACE, name, damage)
            until(lambda: made() == before, f"the content of {name}")
    assert operator.control.services == services


def test_a_service_is_advertised_only_while_it_has_a_ready_pod(operator, replicas, ready, until):
    app = exposed("app", "in")
    ready(group("in", "ingress", replicas=1), backed(operator, app))
    assert (address(operator, app), replicas.config("in-0")["AdvertiseServices"]) == ([f"app.{SUFFIX}"], ["svc:app"])
    backed(operator, app, is_ready=False)
    until(lambda: replicas.config("in-0")["AdvertiseServices"] == [], "the withdrawal")


def test_the_older_claim_keeps_a_name_until_it_goes(operator, ready, told, until):
    first, second = ingress("first", "in", "shop"), backed(operator, exposed("second", "in", "shop"))
    operator.apply(first)
    ready(group("in", "ingress", replicas=1))
    until(lambda: address(operator, first), "the first")
    told(second, "Ingress default/first had the name")
    operator.delete(first)
    ready(second)


def test_the_older_of_two_that_waited_gets_the_name(operator, replicas, ready, told, until):
    older, newer = (
        backed(operator, exposed("z-older", "in", "shop")),
        backed(operator, exposed("a-newer", "in", "shop")),
    )
    created = operator.apply(older)["metadata"]["creationTimestamp"]

    def created_later():
        operator.server.kubectl("delete", "service", "a-newer", "--ignore-not-found")
        return operator.apply(newer)["metadata"]["creationTimestamp"] > created

    until(created_later, "the next second")
    ready(group("in", "ingress", replicas=1), older)
    told(newer, "Service default/z-older had the name")


def test_a_shared_tailscale_service_keeps_what_the_other_cluster_wrote(operator, ready, told):
    annotations = {OWNERS: json.dumps({"ownerRefs": [{"operatorID": "other"}]}, separators=(",", ":")), "a": "b"}
    theirs = {"name": "svc:app", "addrs": ["100.100.0.1"], "tags": ["tag:b"], "annotations": annotations}
    operator.control.services |= {"svc:app": theirs, "svc:manual": {"name": "svc:manual", "addrs": ["100.100.0.2"]}}
    app = backed(operator, exposed("app", "in"))
    ready(group("in", "ingress", replicas=1), app)
    shared = operator.control.services["svc:app"]
    assert (len(json.loads(shared["annotations"][OWNERS])["ownerRefs"]), shared["tags"]) == (2, ["tag:b"])
    told(exposed("app", "in", "manual"), "no operator made it")
    operator.delete(app)
    assert operator.control.services["svc:app"] == theirs


def test_an_edit_goes_live_while_the_control_server_is_down(operator, replicas, ready, until):
    site = ingress("site", "in")
    operator.apply(site)
    ready(group("in", "ingress", replicas=1))
    until(lambda: address(operator, site), "the site")
    failing = operator.control.script["GET /api/v2/tailnet/-/vip-services/svc:site"] = [(403, {})] * 1000
    site["metadata"]["annotations"]["tailscale.com/http-redirect"] = "true"
    operator.apply(site)
    until(lambda: "80" in replicas.shared("in")["serve-config.json"]["Services"]["svc:site"]["TCP"], "the edit")
    failing.clear()


def test_a_renewal_restarts_each_later_replica_and_no_other(operator, replicas, ready, until):
    def uids():
        return [(replicas.kube.get("Pod", NAMESPACE, f"in-{i}") or {}).get("metadata", {}).get("uid") for i in range(3)]

    site = ingress("site", "in")
    ready(group("in", "ingress", replicas=3))
    before = uids()
    operator.apply(site)
    until(lambda: all(replicas.config(f"in-{i}")["AdvertiseServices"] for i in range(3)), "every replica")
    assert uids() == before
    replicas.issue(f"site.{SUFFIX}", "renewed")
    until(
        lambda: [new not in (old, None) for old, new in zip(before, uids(), strict=True)] == [False, True, True], "two"
    )


def test_a_move_keeps_the_tailscale_service_and_the_certificate(operator, replicas, ready, until):
    operator.apply(ingress("site", "a"))
    ready(group("a", "ingress", replicas=1), group("b", "ingress", replicas=1))
    until(lambda: replicas.config("a-0")["AdvertiseServices"], "the first group")
    before = replicas.kube.get("Secret", NAMESPACE, f"site.{SUFFIX}")["data"], dict(operator.control.services)
    operator.apply(ingress("site", "b"))
    until(lambda: replicas.config("b-0")["AdvertiseServices"] and not replicas.config("a-0")["AdvertiseServices"], "b")
    assert (replicas.kube.get("Secret", NAMESPACE, f"site.{SUFFIX}")["data"], operator.control.services) == before


def test_a_proxy_is_kept_until_its_group_exists(operator, provide, told):
    app = exposed("app", "")
    uid = provide(app)["Secret"]["metadata"]["uid"]
    told(exposed("app", "typo"), 'no ProxyGroup "typo"')
    assert operator.children(app)["Secret"]["metadata"]["uid"] == uid


def test_an_api_server_group_is_renamed_only_to_a_free_name(operator, replicas, ready, told, until):
    def api(hostname):
        return group("api", "kube-apiserver", replicas=1, kubeAPIServer={"mode": "noauth", "hostname": hostname})

    told(group("api", "kube-apiserver"), "allowImpersonation")
    ready(api("one"))
    assert operator.get(api("one"))["status"]["url"] == f"https://one.{SUFFIX}"
    operator.control.services["svc:taken"] = {"name": "svc:taken"}
    told(api("taken"), "no operator made it")
    assert replicas.config("api-0")["AdvertiseServices"] == ["svc:one"]
    operator.apply(api("two"))
    until(lambda: operator.get(api("two"))["status"].get("url") == f"https://two.{SUFFIX}", "the new name")
    until(lambda: operator.control.services.keys() == {"svc:taken", "svc:two"}, "the old name's end")


def test_a_group_leaves_anothers_objects_of_its_name_alone(operator, replicas, ready):
    theirs = replicas.kube.create("Secret", NAMESPACE, "meshwright-0", {})
    ready(group("meshwright", "egress", replicas=1))
    assert replicas.kube.get("Secret", NAMESPACE, "meshwright-0") == theirs


def test_random_edits_end_with_one_implementation_for_each_member(operator, replicas, ready, until):
    ready(*(group(f"{kind}-{i}", kind, replicas=1) for kind in ("egress", "ingress") for i in "ab"))
    generator, wanted = random.Random(6), {}
    for _ in range(40):
        name, kind = f"m{generator.randrange(4)}", generator.choice(("egress", "ingress"))
        name, on = f"{kind}-{name}", generator.choice(("", f"{kind}-a", f"{kind}-b"))
        hostname = f"{name}-{generator.randrange(2)}"
        wanted[name] = (on, hostname)
        operator.apply(egress(name, on) if kind == "egress" else backed(operator, exposed(name, on, hostname)))
        replicas.step()

    def implementations():
        found = [(one, "") for one in replicas.children("StatefulSet", {"tailscale.com/parent-resource-type": "svc"})]
        found += [(one, one["metadata"]["labels"][PROXY_GROUP]) for one in replicas.children("EndpointSlice", {})]
        found = [(one["metadata"]["labels"][PARENT_NAME], on) for one, on in found]
        rules = [(key, on) for on in ("ingress-a", "ingress-b") for key in replicas.shared(on)["ingress-config.json"]]
        return sorted(found + [(key.removeprefix("svc:").rpartition("-")[0], on) for key, on in rules])

    names = {f"svc:{hostname}" for on, hostname in wanted.values() if on.startswith("ingress")}
    expected = sorted((name, on) for name, (on, _) in wanted.items())
    until(lambda: implementations() == expected and operator.control.services.keys() == names, "rest")


def test_policies_add_up_and_refuse_only_what_is_new(operator, ready, eventually):
    def policy(name, **spec):
        return resource("ProxyGroupPolicy", name, **spec) | {"metadata": {"name": name, "namespace": "default"}}

    def refusal(manifest):
        return operator.server.kubectl("create", "--dry-run=server", "-f-", stdin=manifest, check=False).stderr

    operator.apply(egress("old", "closed"))
    policies = [policy("a", egress=["Out "]), policy("b", ingress=["in"])]
    ready(*policies)
    eventually(lambda: refusal(egress("new", "in")) and not refusal(ingress("new", "in")), "both policies")
    assert "allows ProxyGroup out for ingress" in refusal(exposed("new", "out"))
    assert not refusal(egress("new", " OUT")) + refusal(exposed("new", ""))
    assert not refusal(egress("new", "closed") | {"metadata": {"name": "new", "namespace": "kube-public"}})
    operator.apply(egress("old", "closed", "100.64.0.8"))
    for one in policies:
        operator.delete(one)
    eventually(lambda: not refusal(egress("new", "in")), "the end of the policies")
