"""The stand-in must refuse what Tailscale refuses, or scenarios would pass for the wrong reason.

Run with `lab/exec pytest tests/lab` after `make lab-up CONTROL=tailscale`.
"""

import os
from uuid import uuid4

import httpx2
import pytest

from lab.cluster import kubectl, on_laptop
from lab.shell import LabError, wait_for
from lab.standin_admin import MINT_KEY, StandinAdmin

KEYS = "/api/v2/tailnet/-/keys"
DEVICES = "/api/v2/tailnet/-/devices"
SERVICES = "/api/v2/tailnet/-/vip-services"


@pytest.fixture(scope="module")
def admin():
    assert os.environ.get("LAB_CONTROL") == "tailscale", __doc__
    return StandinAdmin()


@pytest.fixture
def http(admin):
    with httpx2.Client(base_url=admin.http.base_url) as client:
        yield client


@pytest.fixture
def log_in(admin, http):
    def log_in(**settings):
        name = uuid4().hex
        client = {"secret": "right", "scopes": ["auth_keys", "devices:core"], "tags": ["tag:k8s-operator"]} | settings
        admin.http.put(f"/admin/clients/{name}", json=client).raise_for_status()
        token = http.post("/api/v2/oauth/token", auth=(name, "right")).json()["access_token"]
        http.headers["Authorization"] = f"Bearer {token}"

    return log_in


def mint(http, *tags, **fields):
    return http.post(KEYS, json={"capabilities": {"devices": {"create": {"tags": tags}}}, **fields})


def put_service(http, name, **fields):
    return http.put(f"{SERVICES}/svc:{name}", json={"name": f"svc:{name}", "ports": ["tcp:443"], **fields})


@pytest.fixture
def service(admin):
    name = f"test-{uuid4().hex}"
    yield name, put_service(admin.http, name).raise_for_status().json()["addrs"]
    admin.http.delete(f"{SERVICES}/svc:{name}").raise_for_status()


@pytest.mark.parametrize(("client", "secret"), [("meshwright", "wrong"), ("nobody", "right"), ("federated", "")])
def test_wrong_credentials_get_no_token(http, client, secret):
    assert http.post("/api/v2/oauth/token", data={"client_id": client, "client_secret": secret}).status_code == 401


def test_a_token_expires(http, log_in):
    log_in(tokenSeconds=2)
    assert http.get(DEVICES).status_code == 200
    wait_for("the token to expire", lambda: http.get(DEVICES).status_code == 401)


@pytest.mark.parametrize(
    ("account", "audience", "status"), [("control", "lab", 200), ("control", "other", 401), ("default", "lab", 401)]
)
def test_token_exchange_checks_subject_and_audience(admin, http, account, audience, status):
    identity = {"subject": "system:serviceaccount:lab:control", "audience": "lab"}
    admin.http.put("/admin/clients/exchange", json=identity).raise_for_status()
    jwt = kubectl("create", "token", "--namespace=lab", account, f"--audience={audience}").strip()
    assert http.post("/api/v2/oauth/token-exchange", data={"client_id": "exchange", "jwt": jwt}).status_code == status


def test_a_scope_covers_only_its_calls(http, log_in):
    log_in(scopes=["devices:core:read"])
    assert http.get(DEVICES).status_code == 200
    assert http.delete("/api/v2/device/none").status_code == 403
    assert mint(http, "tag:k8s").status_code == 403


def test_a_key_takes_only_held_or_owned_tags(http, log_in):
    log_in()
    assert mint(http, "tag:k8s-operator", "tag:k8s").status_code == 200
    refusal = mint(http, "tag:a", "tag:laptop", "tag:typo")
    assert refusal.status_code == 400
    assert refusal.json()["message"] == "requested tags [tag:laptop tag:typo] are invalid or not permitted"


def test_an_expired_key_leaves_the_list_and_joins_nothing(admin, http, log_in):
    log_in()
    key = mint(http, "tag:a", expirySeconds=2).json()
    listing = http.get(KEYS).text
    assert key["id"] in listing
    assert key["key"] not in listing
    wait_for("the key to expire", lambda: key["id"] not in http.get(KEYS).text)

    join = """
        tailscaled --tun=userspace-networking --state=mem: --socket=/tmp/second.sock 2>/dev/null &
        trap "kill $!" EXIT
        tailscale --socket=/tmp/second.sock up --timeout=30s --login-server="$1" --auth-key="$2"
    """
    with pytest.raises(LabError, match="invalid key"):
        on_laptop("sh", "-c", join, "sh", os.environ["LAB_CONTROL_URL"], key["key"])


def test_the_policy_or_an_admin_approves_routes(admin):
    (laptop,) = (d for d in admin.http.get(DEVICES).json()["devices"] if d["hostname"] == "laptop")
    routes = f"/api/v2/device/{laptop['id']}/routes"
    on_laptop("tailscale", "set", "--advertise-routes=10.60.0.0/24,192.168.60.0/24")
    try:
        wait_for("the routes", lambda: len(admin.http.get(routes).json()["advertisedRoutes"]) == 2)
        assert admin.http.get(routes).json()["enabledRoutes"] == ["10.60.0.0/24"]
        approved = admin.http.post(routes, json={"routes": ["192.168.60.0/24"]}).json()
        assert sorted(approved["enabledRoutes"]) == ["10.60.0.0/24", "192.168.60.0/24"]
    finally:
        on_laptop("tailscale", "set", "--advertise-routes=")
        admin.http.post(routes, json={"routes": []})


def test_an_update_of_a_service_must_carry_its_addresses(admin, service):
    name, addresses = service
    assert put_service(admin.http, name).status_code == 400
    assert put_service(admin.http, name, addrs=addresses[:1]).status_code == 400
    assert put_service(admin.http, name, addrs=addresses).json()["addrs"] == addresses


def test_a_service_takes_only_held_or_owned_tags(http, log_in, service):
    name, addresses = service
    log_in(scopes=["services"])
    assert put_service(http, name, addrs=addresses, tags=["tag:k8s"]).status_code == 200
    assert put_service(http, name, addrs=addresses, tags=["tag:laptop"]).status_code == 400


def test_a_service_cannot_take_the_name_of_a_device(admin):
    refusal = put_service(admin.http, "laptop")
    assert (refusal.status_code, refusal.json()["message"]) == (400, "name exists but is not a service")


def test_a_device_cannot_take_the_name_of_a_service(admin, service):
    name, _ = service
    on_laptop("tailscale", "set", f"--hostname={name}")
    try:
        wait_for("the numbered name", lambda: f"{name}-1.lab.ts.net" in admin.http.get(DEVICES).text)
    finally:
        on_laptop("tailscale", "set", "--hostname=laptop")
        wait_for("the old name", lambda: "laptop.lab.ts.net" in admin.http.get(DEVICES).text)


def test_injected_errors_run_out_and_are_counted(admin, http, log_in):
    log_in()
    admin.reset_calls()
    with admin.faults(errors=[{"match": MINT_KEY, "status": 429, "times": 2, "retryAfter": 7}]):
        assert http.get(DEVICES).status_code == 200
        assert mint(admin.http, "tag:a").status_code == 200
        replies = [mint(http, "tag:a") for _ in range(3)]
    assert [reply.status_code for reply in replies] == [429, 429, 200]
    assert replies[0].headers["Retry-After"] == "7"
    assert admin.calls()[MINT_KEY] == 3


def test_an_injected_delay_holds_a_call_back(admin, http, log_in):
    log_in()
    with admin.faults(delay_ms=60_000), pytest.raises(httpx2.ReadTimeout):
        http.get(DEVICES, timeout=0.2)
    assert http.get(DEVICES).status_code == 200


def test_the_admin_api_refuses_strangers_and_typos(admin, http):
    assert http.put("/admin/faults", json={}).status_code == 401
    assert admin.http.put("/admin/faults", json={"delay": 150}).status_code == 400
