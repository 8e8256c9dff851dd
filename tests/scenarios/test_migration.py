"""Tailscale's operator hands a cluster to Meshwright and takes it back, by the commands of docs/migrating.md.

It needs the lab on Tailscale's stand-in after `python -m lab predecessor`, and leaves it fit for nothing else.
"""

import itertools
import json
import re
from contextlib import ExitStack

import pytest

from bench.traffic import steady_requests
from lab import predecessor
from lab.cluster import kubectl
from lab.paths import CHECKOUT
from lab.shell import run, succeeds

NAMESPACE, RELEASE = "--namespace=tailscale", "tailscale-operator"
EXAMPLES = [
    f"--filename={CHECKOUT}/examples/{name}.yaml"
    for name in (
        *("app", "connector", "dnsconfig", "egress", "ingress", "proxyclass"),
        *("group-apiserver", "group-egress", "group-ingress"),
    )
]
GROUP_PAGES = [
    ("http://website.default/", "Hello from the laptop", "client"),
    ("http://warehouse/", "Hello from the store", "laptop"),
    ("https://store.lab.ts.net/", "Hello from the store", "laptop"),
]
PAGES = [
    *GROUP_PAGES,
    ("http://hello/", "Hello from the cluster", "laptop"),
    ("http://10.50.0.10/", "Hello from the backend", "laptop"),
    ("http://laptop.default/", "Hello from the laptop", "client"),
    ("https://shop.lab.ts.net/", "Hello from the shop", "laptop"),
    ("https://cluster.lab.ts.net/version", "gitVersion", "laptop"),
]


@pytest.fixture(scope="module")
def follow(tmp_path_factory):
    """`follow(heading)` runs that section's commands."""
    directory = tmp_path_factory.mktemp("migration")
    for name in ("chart", "preview"):
        (directory / name).symlink_to(CHECKOUT / name)
    image = json.loads(run("helm", "get", "values", "meshwright", NAMESPACE, "-ojson"))["operatorConfig"]["image"]
    variables = {"RELEASE": RELEASE, "NAMESPACE": "tailscale", "UPSTREAM_CHART": str(predecessor.CHART)}
    variables |= {"IMAGE": image["repository"], "TAG": image["tag"]}
    sections = dict(re.findall(r"^## (.+)\n((?:(?!## ).*\n)*)", (CHECKOUT / "docs/migrating.md").read_text(), re.M))

    def follow(heading):
        script = "".join(re.findall(r"```sh\n(.*?)```", sections[heading], re.S))
        assert script
        return run("bash", "-eo", "pipefail", "-c", script, cwd=directory, env=variables)

    return follow


@pytest.fixture(scope="module")
def all_answer(lab, eventually):
    serial = itertools.count()

    def answers(page):
        # Tailscale's operator waits a minute for kubelet at each step, unless something touches the pod.
        succeeds("kubectl", "annotate", "pods", NAMESPACE, "--all", "--overwrite", f"touched={next(serial)}")
        return lab.answers(*page)

    def all_answer():
        for page in PAGES:
            eventually(lambda page=page: answers(page), page[0], timeout=180)

    return all_answer


@pytest.fixture(scope="module")
def identities(tailnet, lab):
    def identities():
        certificates = {
            (secret["metadata"]["name"], key): text
            for secret in lab.children("secrets")
            for key, text in secret.get("data", {}).items()
            if key.endswith(".crt")
        }
        return tailnet.devices(), tailnet.keys(), tailnet.services(), certificates

    return identities


@pytest.fixture(scope="module", autouse=True)
def before(follow, all_answer, identities):
    run("helm", "uninstall", "meshwright", NAMESPACE, "--wait")
    kubectl("delete", "crds", "--all")
    run("helm", "install", RELEASE, predecessor.CHART, NAMESPACE, "--values", predecessor.VALUES, "--wait")
    kubectl("apply", "--validate=false", *EXAMPLES)
    all_answer()
    found = identities()
    assert len(found[3]) == 3
    return found


def rolled(lab, revisions):
    """The StatefulSets that have left those revisions, and whether each is done."""
    return {
        one["metadata"]["name"]: one["status"].get("readyReplicas")
        == one["status"].get("updatedReplicas")
        == one["spec"]["replicas"]
        for one in lab.children("statefulsets")
        if one["status"].get("updateRevision") not in (None, *revisions)
    }


def revisions_of(lab):
    return [one["status"]["updateRevision"] for one in lab.children("statefulsets")]


def test_the_switch_keeps_every_identity_and_the_groups_serving(
    follow, lab, before, all_answer, identities, eventually
):
    follow("Prepare")
    revisions, pods = revisions_of(lab), [pod["metadata"]["name"] for pod in lab.children("pods")]
    uids, most_at_once = {pod["metadata"]["name"]: {pod["metadata"]["uid"]} for pod in lab.children("pods")}, 0

    def all_rolled():
        nonlocal most_at_once
        for pod in lab.children("pods"):
            uids.setdefault(pod["metadata"]["name"], set()).add(pod["metadata"]["uid"])
        states = rolled(lab, revisions)
        most_at_once = max(most_at_once, list(states.values()).count(False))
        return len(states) == len(revisions) and all(states.values())

    with ExitStack() as stack:
        streams = [stack.enter_context(steady_requests(url, pod=pod, page=page)) for url, page, pod in GROUP_PAGES[:2]]
        follow("Switch")
        kubectl("get", "serviceaccount/proxies", "role/proxies", "rolebinding/proxies", NAMESPACE)
        eventually(all_rolled, "every proxy's restart", timeout=240)
        follow("Finish")
    all_answer()
    assert identities() == before
    assert all_rolled() and 0 < most_at_once <= 3
    assert {name: len(uids[name]) for name in pods if "nameserver" not in name} == {
        name: 2 for name in pods if "nameserver" not in name
    }
    # A busy machine can time a request out. The benchmark counts losses exactly.
    assert all(stream.lost < stream.sent / 50 for stream in streams)
    assert not [
        one for one in lab.get("roles", NAMESPACE) if "tailscale.com/managed" in str(one) and "'list'" in str(one)
    ]


def test_meshwright_stands_down_while_tailscales_operator_runs(lab, eventually):
    ours = (NAMESPACE, "--selector=app.kubernetes.io/name=meshwright")
    variables = ("--env=OPERATOR_INITIAL_TAGS=tag:a", "--env=OPERATOR_SECRET=operator")
    kubectl(
        "run", "lookalike", NAMESPACE, "--image=busybox:1.37", "--labels=app=operator", *variables, "--", "sleep", "600"
    )
    eventually(lambda: "Not starting: pod lookalike" in kubectl("logs", *ours, "--ignore-errors"), "the reason")
    assert "ansible-operator" not in kubectl(
        "exec", NAMESPACE, f"deployment/{RELEASE}-meshwright", "--", "sh", "-c", "cat /proc/[0-9]*/comm"
    )
    kubectl("delete", "pod", "lookalike", NAMESPACE, "--grace-period=1")
    kubectl("wait", "--for=condition=Ready", "pods", *ours, "--timeout=60s")


def test_going_back_keeps_every_identity_and_deletion_works(
    follow, lab, tailnet, before, all_answer, identities, eventually
):
    revisions = revisions_of(lab)
    follow("Going back")
    eventually(lambda: list(rolled(lab, revisions).values()) == [True] * len(revisions), "the restarts", timeout=240)
    all_answer()
    assert identities() == before
    finalizers = [
        lab.get(one)["metadata"]["finalizers"] for one in ("service/hello", "service/warehouse", "ingress/store")
    ]
    assert finalizers == [[f"tailscale.com/{name}finalizer"] for name in ("", "service-pg-", "ingress-pg-")]
    kubectl("delete", "service/warehouse", "ingress/store", "service/laptop", "--timeout=90s")
    assert (list(tailnet.services()), "default-laptop" in tailnet.devices()) == (["svc:cluster"], False)
