import json
from datetime import UTC, datetime, timedelta
from urllib.parse import parse_qs

import pytest

from plugins.plugin_utils.clients.control import access_by_name, control
from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.plans.settings import parse_settings
from tests.support.control import running_control_api
from tests.support.objects import ENVIRON

KEYS, TOKEN = "POST /api/v2/tailnet/-/keys", "POST /api/v2/oauth/token"
DEVICE = {"id": "7", "machine_key": "mkey:ours", "name": "web.example.ts.net", "addresses": []}


@pytest.fixture
def api(tmp_path, monkeypatch):
    for name in ("CLIENT_ID_FILE", "CLIENT_SECRET_FILE", "CLIENT_TOKEN_FILE", "HEADSCALE_API_KEY_FILE"):
        (tmp_path / name).write_text(f"canary-{name}\n")
        monkeypatch.setenv(name, str(tmp_path / name))
    with running_control_api() as api:
        yield api


def server(calls=None, **environ):
    settings = parse_settings(ENVIRON | environ)
    return control(None, settings, access_by_name(None, settings, ""), [] if calls is None else calls)


def mint(api):
    return server(OPERATOR_LOGIN_SERVER=api.url).mint_key(["tag:a"], 3600)


def test_tailscale_keys_are_single_use_and_share_a_token(api):
    assert mint(api) != mint(api)
    assert api.calls() == [TOKEN, KEYS, KEYS]
    assert parse_qs(api.requests[0].body)["client_secret"] == ["canary-CLIENT_SECRET_FILE"]
    create = {"reusable": False, "ephemeral": False, "preauthorized": True, "tags": ["tag:a"]}
    assert json.loads(api.requests[1].body) == {"capabilities": {"devices": {"create": create}}, "expirySeconds": 3600}


def test_a_rotated_secret_is_used_at_once(api, tmp_path):
    mint(api)
    (tmp_path / "CLIENT_SECRET_FILE").write_text("rotated")
    mint(api)
    assert parse_qs(api.requests[2].body)["client_secret"] == ["rotated"]


def test_a_revoked_token_is_replaced(api):
    mint(api)
    api.script[KEYS] = [(401, {"message": "API token invalid"})]
    mint(api)
    assert api.calls()[2:] == [KEYS, TOKEN, KEYS]


def test_workload_identity_exchanges_the_pods_token(api, monkeypatch):
    monkeypatch.setenv("CLIENT_ID", "federated")
    mint(api)
    assert api.calls()[0] == f"{TOKEN}-exchange"
    assert parse_qs(api.requests[0].body) == {"client_id": ["federated"], "jwt": ["canary-CLIENT_TOKEN_FILE"]}


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (
            (400, {"message": "requested tags [tag:a] are invalid"}),
            "requested tags [tag:a] are invalid. Check that the tags",
        ),
        ((403, {"message": "no"}), "auth_keys and devices:core"),
        ((500, {"message": "request 8f3a failed"}), "answered 500 to create-key. It will be tried again."),
        ((200, "<html>"), "has no key"),
        ((302, "", {"Location": "/elsewhere"}), "answered 302"),
    ],
)
def test_a_failed_mint_is_explained_and_not_repeated(api, reply, message):
    api.script[KEYS] = [reply]
    with pytest.raises(CallError) as failure:
        mint(api)
    assert message in str(failure.value)
    assert api.calls() == [TOKEN, KEYS]


def test_a_short_rate_limit_is_waited_out_and_a_long_one_handed_back(api):
    api.script[KEYS] = [(429, {}, {"Retry-After": "0"}), (429, {}, {"Retry-After": "120"})]
    with pytest.raises(CallError) as failure:
        mint(api)
    assert (failure.value.failure["retry_after"], api.calls("keys")) == (120, [KEYS, KEYS])


def test_a_delete_is_retried_and_each_attempt_recorded(api):
    api.script["DELETE /api/v2/device/7"] = [(502, "")]
    calls = []
    assert server(calls, OPERATOR_LOGIN_SERVER=api.url).delete_device(DEVICE)
    assert [call["status"] for call in calls if call["operation"] == "delete-device"] == [502, 200]


def test_only_the_servers_own_404_means_deleted(api):
    api.script["DELETE /api/v2/device/7"] = [(404, {"message": "not found"}), (404, "<html>")]
    assert not server(OPERATOR_LOGIN_SERVER=api.url).delete_device(DEVICE)
    with pytest.raises(CallError, match="404"):
        server(OPERATOR_LOGIN_SERVER=api.url).delete_device(DEVICE)


def test_a_device_id_cannot_leave_its_place_in_the_url(api):
    server(OPERATOR_LOGIN_SERVER=api.url).delete_device(DEVICE | {"id": "../tailnet/-"})
    assert api.calls()[-1] == "DELETE /api/v2/device/..%2Ftailnet%2F-"


def test_an_unreadable_credential_is_named_but_not_shown(api, tmp_path):
    (tmp_path / "CLIENT_SECRET_FILE").write_text("canary\nsecond line")
    with pytest.raises(CallError, match="CLIENT_SECRET_FILE") as failure:
        mint(api)
    assert "canary" not in str(failure.value)


def test_headscale_keys_always_have_an_expiration(api):
    server(HEADSCALE_URL=api.url).mint_key(["tag:a"], 3600)
    left = datetime.fromisoformat(json.loads(api.requests[0].body)["expiration"]) - datetime.now(UTC)
    assert timedelta(minutes=50) < left <= timedelta(hours=1)
    assert api.requests[0].authorization == "Bearer canary-HEADSCALE_API_KEY_FILE"


@pytest.mark.parametrize(("machine_key", "deleted"), [("mkey:ours", True), ("mkey:theirs", False)])
def test_headscale_deletes_only_the_machine_that_we_ran(api, machine_key, deleted):
    api.script["GET /api/v1/node/7"] = [(200, {"node": {"id": "7", "machineKey": machine_key}})]
    assert server(HEADSCALE_URL=api.url).delete_device(DEVICE) is deleted
    assert ("DELETE /api/v1/node/7" in api.calls()) is deleted
