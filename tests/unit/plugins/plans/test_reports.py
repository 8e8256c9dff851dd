import pytest

from plugins.plugin_utils.plans.outcome import done, gone, stalled
from plugins.plugin_utils.plans.reports import failure_report, proxy_report
from tests.support.objects import NOW, connector, deleting, service

VERDICT = {"status": {}, "findings": [], "notices": [], "parent_patch": None, "unreported": ""}
OUTAGE = {"cause": "unavailable", "message": "Headscale did not answer.", "retry_after": 0}


def reported(parent, outcome, respecified=(), now=NOW):
    return stored(parent, proxy_report(parent, VERDICT | {"outcome": outcome}, respecified, now))


def stored(parent, report):
    for write in report["writes"]:
        if write["verb"] == "patch_status":
            parent["status"] = parent.get("status", {}) | write["body"]["status"]
    return report


def kinds_written(report):
    return [write["kind"] for write in report["writes"]]


def test_both_conditions_carry_the_generation():
    parent = connector()
    reported(parent, done("Fine."))
    facts = {"status": "True", "reason": "ConnectorCreated", "message": "Fine.", "observedGeneration": 1}
    since = {"lastTransitionTime": "2027-01-15T08:00:00Z"}
    conditions = [{"type": name} | facts | since for name in ("ConnectorReady", "Ready")]
    assert parent["status"] == {"observedGeneration": 1, "conditions": conditions}


def test_the_same_outcome_is_written_and_announced_once():
    parent = service()
    first, second = reported(parent, stalled("Bad.")), reported(parent, stalled("Bad."), now=NOW + 60)
    assert (kinds_written(first), kinds_written(second)) == (["Service", "Event"], ["Event"])
    assert (second["writes"][0]["verb"], second["writes"][0]["name"]) == ("create_once", first["writes"][1]["name"])


def test_a_changed_stateful_set_is_not_ready_yet():
    assert reported(connector(), done("Fine."), ["StatefulSet"])["outcome"] == "waiting"


def test_release_keeps_what_belongs_to_others():
    parent = service({})
    parent["metadata"]["finalizers"] = ["example.com/other", "tailscale.com/finalizer"]
    parent["status"]["conditions"] = theirs = [{"type": "Other", "status": "True"}]
    reported(parent, done("Fine."))
    reported(parent, gone())
    assert parent["status"]["conditions"] == theirs
    (release,) = reported(parent, gone())["writes"]
    assert release["body"]["metadata"]["finalizers"] == ["example.com/other"]


def test_retries_back_off_to_a_minute():
    parent, now, pauses = connector(), NOW, []
    for _ in range(9):
        pauses.append(stored(parent, failure_report(parent, {"failure": OUTAGE}, "Mint keys", now))["requeue"])
        now += pauses[-1]
    assert pauses == [1, 1, 2, 4, 8, 16, 32, 60, 60]


def test_retry_after_is_obeyed():
    assert failure_report(connector(), {"failure": OUTAGE | {"retry_after": 90}}, "Mint keys", NOW)["requeue"] == 90


@pytest.mark.parametrize("failure", [None, OUTAGE, OUTAGE | {"cause": "conflict"}, OUTAGE | {"cause": "invalid"}])
def test_no_failure_lets_the_finalizer_go(failure):
    assert failure_report(deleting(connector()), {"failure": failure}, "Delete devices", NOW)["requeue"] > 0


def test_a_fault_is_placed_without_its_text():
    traceback = 'File "/opt/meshwright/plugins/plugin_utils/plans/proxy.py", line 12, in plan\nKeyError: canary'
    message = failure_report(connector(), {"exception": traceback, "msg": "canary"}, "Plan", NOW)["message"]
    assert "at plugin_utils/plans/proxy.py:12" in message
    assert "canary" not in message
