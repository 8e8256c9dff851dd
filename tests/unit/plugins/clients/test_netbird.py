import pytest

from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.netbird import NetBird
from plugins.plugin_utils.plans.netbird.plan import create, remove
from tests.support.control import running_control_api

MISSING = (404, {"message": "not found", "code": 404})


@pytest.fixture
def server():
    with running_control_api() as server:
        yield server


@pytest.fixture
def api(server, tmp_path, monkeypatch):
    (tmp_path / "token").write_text("nbp_canary\n")
    monkeypatch.setenv("NETBIRD_TOKEN_FILE", str(tmp_path / "token"))
    return NetBird({"url": server.url}, [])


def test_an_empty_list_may_be_null(api, server):
    server.script["GET /api/networks"] = [(200, "null")]
    assert api.items("network", ["networks"]) == []
    assert server.requests[0].authorization == "Token nbp_canary"


@pytest.mark.parametrize("reply", [(200, "<html>dashboard</html>"), (404, "no route")])
def test_a_page_from_something_else_never_means_that_an_object_is_gone(api, server, reply):
    server.script = {"GET /api/networks": [reply], "GET /api/networks/n": [reply]}
    with pytest.raises(CallError, match="URL"):
        api.items("network", ["networks"])
    with pytest.raises(CallError, match="URL"):
        api.get("network", ["networks"], "n")


def test_what_is_already_gone_counts_as_deleted(api, server):
    server.script = {"DELETE /api/groups/g": [MISSING], "GET /api/groups/g": [MISSING]}
    assert api.perform(*remove("group", ["groups"], {"id": "g"})) == []
    assert api.get("group", ["groups"], "g") is None


def test_a_users_id_or_name_cannot_change_the_request(api, server):
    server.script = {"GET /api/groups/..%2Fusers%3Fa": [MISSING], "GET /api/groups?name=a%26b%3Dc": [MISSING]}
    assert [api.get("group", ["groups"], text) for text in ("../users?a", "..", "")] == [None] * 3
    assert api.items("group", ["groups"], name="a&b=c") == []
    assert server.calls() == list(server.script)


def test_a_create_is_repeated_after_a_429_and_never_after_a_500(api, server):
    server.script["POST /api/groups"] = [(429, {}), (200, {"id": "g"}), (500, {})]
    call = create("group", ["groups"], {"name": "a"})
    assert api.perform(call, "id") == ["g"]
    with pytest.raises(CallError, match="answered 500"):
        api.perform(call, "id")
    assert len(server.requests) == 3
