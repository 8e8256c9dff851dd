"""The lab's tailnet: a control server, the laptop, and a backend for Connectors to route to."""

import json
import secrets
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from lab import certificates
from lab.cluster import NAMESPACE, apply_manifest, kubectl, wait_until, write_secret
from lab.paths import CACHE, CONFIG, PEER
from lab.shell import render

CONTROL_PORT = 8090
LAPTOP_TAG = "tag:laptop"
BACKEND_URL = "http://10.50.0.10/"


@dataclass(frozen=True)
class Access:
    """What a started control server hands out."""

    admin_token: str
    laptop_key: str
    ca_certificate: str
    helm_values: dict[str, object]


@dataclass(frozen=True)
class ControlServer:
    program: str
    start: Callable[[str], Access]


def control_url(address: str) -> str:
    return f"http://{address}:{CONTROL_PORT}"


def acme_certificate(address: str) -> Path:
    """The certificate of the stand-in's ACME endpoint. It is kept, because the proxy image holds it."""
    certificate = CACHE / f"acme-{address}.crt"
    if not certificate.exists():
        certificates.write_self_signed(certificate, certificate.with_suffix(".key"), address)
    return certificate


def start(server: ControlServer, address: str) -> dict[str, object]:
    """Bring the tailnet up, and return the Helm values with which the operator joins it."""
    apply_manifest("namespaces.yaml")
    apply_manifest("backend.yaml")
    access = server.start(address)
    write_secret("control-admin", {"token": access.admin_token})
    write_secret("laptop", {"authkey": access.laptop_key, "ca.pem": access.ca_certificate})
    apply_manifest("laptop.yaml", control_url=control_url(address))
    wait_until("Ready", "pod/laptop")
    wait_until("Available", "deployment/backend")
    return access.helm_values


def _start_headscale(address: str) -> Access:
    headscale = ("headscale", "--config", "headscale.yaml")
    _deploy([*headscale, "serve"], {"headscale.yaml": render(CONFIG / "headscale.yaml", address=address)})
    # The operator has a key of its own, so that a test can revoke it.
    operator_key, admin_key = (_in_control_pod(*headscale, "apikeys", "create") for _ in range(2))
    return Access(
        admin_token=admin_key,
        laptop_key=_in_control_pod(*headscale, "preauthkeys", "create", "--tags", LAPTOP_TAG),
        ca_certificate="",  # Headscale issues no certificates.
        helm_values={"headscale": {"url": control_url(address), "apiKey": operator_key}},
    )


def _start_standin(address: str) -> Access:
    admin_token, operator_secret, peer_secret = (
        f"tskey-{use}-{secrets.token_hex(16)}" for use in ("api", "client", "client")
    )
    config = render(
        CONFIG / "standin.json",
        address=address,
        admin_token=admin_token,
        operator_secret=operator_secret,
        peer_secret=peer_secret,
    )
    acme = acme_certificate(address)
    _deploy(
        ["standin"],
        {"standin.json": config, "acme.crt": acme.read_text(), "acme.key": acme.with_suffix(".key").read_text()},
    )
    (PEER / "client_id").write_text("peer")
    (PEER / "client_secret").write_text(peer_secret)

    url = control_url(address)
    key_request = json.dumps({"capabilities": {"devices": {"create": {"tags": [LAPTOP_TAG]}}}})
    mint = 'read -r token; wget -q -O- --header "Authorization: Bearer $token" --post-data "$1" "$2"'
    key = _in_control_pod("sh", "-c", mint, "sh", key_request, f"{url}/api/v2/tailnet/-/keys", stdin=f"{admin_token}\n")
    return Access(
        admin_token=admin_token,
        laptop_key=json.loads(key)["key"],
        ca_certificate=_in_control_pod("wget", "-q", "-O-", f"{url}/ca.pem"),
        helm_values={"loginServer": url, "oauth": {"clientId": "meshwright", "clientSecret": operator_secret}},
    )


def _deploy(command: list[str], files: dict[str, str]) -> None:
    write_secret("control-config", files | {"policy.json": (CONFIG / "policy.json").read_text()})
    apply_manifest("control.yaml", command=json.dumps(command))
    wait_until("Available", "deployment/control")


def _in_control_pod(*command: str, stdin: str = "") -> str:
    return kubectl(
        "exec", "--stdin", "--namespace", NAMESPACE, "deployment/control", "--", *command, stdin=stdin
    ).strip()


CONTROL_SERVERS = {
    "headscale": ControlServer("headscale", _start_headscale),
    "tailscale": ControlServer("standin", _start_standin),
}
