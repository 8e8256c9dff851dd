"""The fake refuses what NetBird's server refuses, since the operator's tests are only as strict as it is."""

import httpx2
import pytest

from lab.netbird.api import Fault, running_api

KEY = {"name": "key", "type": "reusable", "expires_in": 3600, "auto_groups": [], "usage_limit": 0}
RECORD = {"name": "db.corp.test", "type": "A", "content": "10.0.0.1", "ttl": 300}
ROUTER = {"metric": 9999, "masquerade": True, "enabled": True}


@pytest.fixture
def api():
    with running_api() as api:
        yield api


@pytest.fixture
def http(api):
    with httpx2.Client(base_url=api.url, headers={"Authorization": f"Token {api.token}"}, trust_env=False) as http:
        yield http


@pytest.fixture
def create(http):
    def create(path, body):
        return f"{path}/{http.post(path, json=body).raise_for_status().json()['id']}"

    return create


def id_of(path):
    return path.rpartition("/")[2]


def test_a_wrong_token_is_refused(http):
    reply = http.get("/api/groups", headers={"Authorization": "Token other"})
    assert (reply.status_code, reply.json()) == (401, {"message": "token invalid", "code": 401})


def test_groups_are_unique_and_found_by_name(http, create):
    group = create("/api/groups", {"name": "a & b"})
    assert http.post("/api/groups", json={"name": "a & b"}).status_code == 409
    assert [found["id"] for found in http.get("/api/groups", params={"name": "a & b"}).json()] == [id_of(group)]
    assert http.get("/api/groups", params={"name": "a"}).status_code == 404


@pytest.mark.parametrize(("body", "status"), [(b"{", 400), (b'{"name": 1}', 400), (b'{"name": ""}', 422), (b"{}", 422)])
def test_bad_input(http, body, status):
    assert http.post("/api/groups", content=body).status_code == status


def test_a_put_empties_the_lists_that_it_omits(http, create):
    group, network = create("/api/groups", {"name": "g"}), create("/api/networks", {"name": "n"})
    resource = create(f"{network}/resources", {"name": "r", "address": "10.0.0.1", "groups": [id_of(group)]})
    assert http.get(resource).json()["groups"][0]["name"] == "g"
    http.put(group, json={"name": "g"}).raise_for_status()
    assert http.get(resource).json()["groups"] is None


def test_a_group_in_use_stays_until_its_last_user_has_gone(http, create):
    group, network = create("/api/groups", {"name": "g"}), create("/api/networks", {"name": "n"})
    users = [
        create(f"{network}/resources", {"name": "r", "address": "10.0.0.1", "groups": [id_of(group)]}),
        create("/api/setup-keys", KEY | {"auto_groups": [id_of(group)]}),
        create(f"{network}/routers", ROUTER | {"peer_groups": [id_of(group)]}),
    ]
    for user in users:
        assert http.delete(group).status_code == 400
        http.delete(user).raise_for_status()
    assert [http.delete(group).status_code for _ in range(2)] == [200, 404]


def test_a_key_is_shown_once_and_logs_peers_in_until_it_is_used_up(http, create):
    group = create("/api/groups", {"name": "g"})
    key = http.post("/api/setup-keys", json=KEY | {"usage_limit": 1, "auto_groups": [id_of(group)]}).json()
    login = {"setup_key": key["key"], "name": "peer"}
    assert [http.post("/client/login", json=login).status_code for _ in range(2)] == [200, 403]
    (listed,) = http.get("/api/setup-keys").json()
    assert (listed["key"], listed["state"]) == (f"{key['key'][:5]}****", "overused")
    assert [peer["name"] for peer in http.get(group).json()["peers"]] == ["peer"]


def test_a_key_stays_revoked_and_expires(api, http, create):
    key = create("/api/setup-keys", KEY)
    assert http.put(key, json={"revoked": True, "auto_groups": []}).json()["state"] == "revoked"
    assert http.put(key, json={"revoked": False, "auto_groups": []}).status_code == 422
    api.account.keys[id_of(key)]["expires"] = "2020-01-01T00:00:00Z"
    assert http.get(key).json()["state"] == "expired"


def test_a_key_cannot_join_all_or_a_missing_group(api, http):
    for group_id in (api.account.everyone, "missing"):
        assert http.post("/api/setup-keys", json=KEY | {"auto_groups": [group_id]}).status_code == 422


def test_resource_names_are_unique_in_the_account_and_go_with_their_network(http, create):
    first, second = (create("/api/networks", {"name": "same"}) for _ in range(2))
    body = {"name": "r", "address": "10.0.0.1"}
    resource = create(f"{first}/resources", body)
    assert http.get(resource).json()["address"] == "10.0.0.1/32"
    assert http.post(f"{second}/resources", json=body).status_code == 422
    http.delete(first).raise_for_status()
    assert http.get(resource).status_code == 404
    assert http.post(f"{second}/resources", json=body).status_code == 200


@pytest.mark.parametrize(
    ("change", "status"),
    [
        ({}, 409),
        ({"content": "10.0.0.2"}, 200),
        ({"name": "db.othercorp.test"}, 422),
        ({"content": "fd00::1"}, 422),
        ({"type": "CNAME", "content": "other.corp.test"}, 422),
    ],
)
def test_a_second_record(api, http, create, change, status):
    zone = create("/api/dns/zones", {"name": "z", "domain": "corp.test", "distribution_groups": [api.account.everyone]})
    create(f"{zone}/records", RECORD)
    assert http.post(f"{zone}/records", json=RECORD | change).status_code == status


def test_faults_run_out_and_can_lose_only_the_reply(api, http):
    api.faults = [Fault(match="POST", status=429), Fault(match="POST /api/networks", after=True)]
    limited = http.post("/api/networks", json={"name": "n"})
    assert (limited.status_code, limited.headers.get("Retry-After")) == (429, None)
    with pytest.raises(httpx2.RemoteProtocolError):
        http.post("/api/networks", json={"name": "n"})
    assert len(api.admin("GET", "/api/networks")) == 1
    assert api.admin("GET", "/admin/calls") == {"POST /api/networks": 2}
