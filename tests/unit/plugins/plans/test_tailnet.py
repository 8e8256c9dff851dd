import pytest

from plugins.plugin_utils.plans.inputs import InvalidInputError
from plugins.plugin_utils.plans.tailnet import Access, parse_access, tailnet_outcome
from tests.support.objects import World, connector, deleting, encoded, is_idle, outcome, resource

URL = "https://hs.test"


def tailnet(**spec):
    return resource("Tailnet", "t", credentials={"secretName": "login"}, **spec)


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        ({"client_id": "id\n", "client_secret": "canary\n"}, Access("tailscale", URL, "id", secret="canary")),
        ({"client_id": "id", "audience": "aud", "client_secret": ""}, Access("tailscale", URL, "id", audience="aud")),
        ({"api_key": "canary"}, Access("headscale", URL, secret="canary")),
    ],
)
def test_credentials(data, expected):
    assert parse_access(tailnet(loginUrl=f"{URL}/"), {"data": encoded(**data)}, "tailscale") == expected
    assert "canary" not in repr(expected)


@pytest.mark.parametrize(
    ("url", "data", "message"),
    [
        ("", {"api_key": "canary"}, "spec.loginUrl: "),
        ("https://[hs", {"api_key": "canary"}, "spec.loginUrl: "),
        (URL, {"api_key": "canary\nmore"}, "one line of ASCII"),
        (URL, {"client_secret": "canary"}, "needs client_id"),
        (URL, {"api_key": "canary", "client_id": "id", "client_secret": "canary"}, "api_key alone"),
    ],
)
def test_refusals_show_no_secret(url, data, message):
    with pytest.raises(InvalidInputError) as refusal:
        parse_access(tailnet(loginUrl=url), {"data": encoded(**data)}, "tailscale")
    assert message in str(refusal.value)
    assert "canary" not in str(refusal.value)


def test_deletion_waits_for_users():
    held = tailnet_outcome(deleting(tailnet()), {"problem": "", "users": ["Connector office"]})
    assert ("Connector office" in held["message"], bool(held["retry_in"])) == (True, True)
    assert tailnet_outcome(deleting(tailnet()), {"problem": "", "users": []})["result"] == "gone"


def test_a_device_is_not_abandoned_while_its_tailnet_is_unusable():
    world = World()
    world.settle(connector(tailnet="t"))
    world.tailnet_problem = "the Secret is missing"
    plan = world.plan(deleting(connector(tailnet="t")))
    assert (is_idle(plan), bool(outcome(plan)["retry_in"])) == (True, True)
