"""The operator's own roles, on each runner in turn."""

import json
import re

from tests.support.operator import resource, service

# What the API server hands out: UIDs and cluster IPs.
VOLATILE = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|10\.96\.\d+\.\d+")


def life_of(operator, parent, eventually):
    """What the runs of a creation and a deletion did."""
    earlier_runs, earlier_requests = len(operator.runs(parent)), len(operator.control.requests)
    operator.apply(parent)
    eventually(lambda: operator.runs(parent)[earlier_runs:], "the first run")
    children = {
        kind: VOLATILE.sub("", json.dumps([child.get(key) for key in ("spec", "rules", "subjects")]))
        for kind, child in operator.children(parent).items()
    }
    operator.delete(parent)
    runs = [(run["outcome"], run["reason"], run["changes"]) for run in operator.runs(parent)[earlier_runs:]]
    requests = [(request.call, request.body) for request in operator.control.requests[earlier_requests:]]
    # Whether a run fits between the first and the last is a matter of timing, and only a warm worker keeps its token.
    return runs[0], runs[-1], children, [request for request in requests if "/oauth/" not in request[0]]


def test_both_runners_do_the_same(idle_operator, eventually):
    parents = [
        service("web", {"tailscale.com/expose": "True", "tailscale.com/tags": "tag:a, tag:b", "note": "{{ 7*7 }}"}),
        resource("Connector", "office", replicas=2, subnetRouter={"advertiseRoutes": ["10.0.0.0/24"]}),
    ]
    lives = {}
    for runner in ("resident", "stock"):
        idle_operator.environ["MESHWRIGHT_RUNNER"] = runner
        with idle_operator.running():
            lives[runner] = [life_of(idle_operator, parent, eventually) for parent in parents]
    assert lives["resident"] == lives["stock"]
    assert [(first[1], last[1], len(requests)) for first, last, _, requests in lives["stock"]] == [
        ("Created", "Deleted", 1),
        ("Created", "Deleted", 2),
    ]
    assert "canary" not in idle_operator.log.read_text()
