"""The lab's tailnets: each a control server and a laptop. The first has a backend and a client in the cluster too."""

import json
import secrets
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path

from lab import certificates
from lab.cluster import NAMESPACE, apply_manifest, kubectl, wait_until, write_secret
from lab.paths import CACHE, CONFIG, PEER
from lab.shell import render

LAPTOP_TAG = "tag:laptop"
BACKEND_URL = "http://10.50.0.10/"


@dataclass(frozen=True)
class Site:
    """What keeps two tailnets on one node apart."""

    control: str
    laptop: str
    domain: str
    port: int
    stun_port: int

    def url(self, address: str) -> str:
        return f"http://{address}:{self.port}"


FIRST = Site("control", "laptop", "lab.ts.net", 8090, 3478)
SECOND = Site("second-control", "second-laptop", "second.test", 8092, 3479)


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
    _join_laptop(FIRST, address, access)
    apply_manifest("client.yaml")
    wait_until("Available", "deployment/backend")
    return access.helm_values


def start_second(address: str) -> None:
    """Bring up an empty tailnet on Headscale, whatever the first one runs on."""
    stop_second()
    _join_laptop(SECOND, address, _start_headscale(address, SECOND))


def stop_second() -> None:
    control, laptop = SECOND.control, SECOND.laptop
    kubectl(
        *("delete", "--namespace", NAMESPACE, "--ignore-not-found", "--cascade=foreground"),
        *(f"deployment/{control}", f"secret/{control}-config", f"secret/{control}-admin"),
        *(f"pod/{laptop}", f"secret/{laptop}"),
    )


def _join_laptop(site: Site, address: str, access: Access) -> None:
    write_secret(f"{site.control}-admin", {"token": access.admin_token, "url": site.url(address)})
    write_secret(site.laptop, {"authkey": access.laptop_key, "ca.pem": access.ca_certificate})
    apply_manifest("laptop.yaml", name=site.laptop, control_url=site.url(address))
    wait_until("Ready", f"pod/{site.laptop}")


def _start_headscale(address: str, site: Site = FIRST) -> Access:
    headscale = ("headscale", "--config", "headscale.yaml")
    config = render(CONFIG / "headscale.yaml", address=address, **asdict(site))
    _deploy(site, [*headscale, "serve"], {"headscale.yaml": config})
    # The operator has a key of its own, so that a test can revoke it.
    operator_key, admin_key = (_in_control_pod(site, *headscale, "apikeys", "create") for _ in range(2))
    return Access(
        admin_token=admin_key,
        laptop_key=_in_control_pod(site, *headscale, "preauthkeys", "create", "--tags", LAPTOP_TAG),
        ca_certificate="",  # Headscale issues no certificates.
        helm_values={"headscale": {"url": site.url(address), "apiKey": operator_key}},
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
        FIRST,
        ["standin"],
        {"standin.json": config, "acme.crt": acme.read_text(), "acme.key": acme.with_suffix(".key").read_text()},
    )
    (PEER / "client_id").write_text("peer")
    (PEER / "client_secret").write_text(peer_secret)

    url = FIRST.url(address)
    key_request = json.dumps({"capabilities": {"devices": {"create": {"tags": [LAPTOP_TAG]}}}})
    mint = 'read -r token; wget -q -O- --header "Authorization: Bearer $token" --post-data "$1" "$2"'
    key = _in_control_pod(
        FIRST, "sh", "-c", mint, "sh", key_request, f"{url}/api/v2/tailnet/-/keys", stdin=f"{admin_token}\n"
    )
    return Access(
        admin_token=admin_token,
        laptop_key=json.loads(key)["key"],
        ca_certificate=_in_control_pod(FIRST, "wget", "-q", "-O-", f"{url}/ca.pem"),
        helm_values={"loginServer": url, "oauth": {"clientId": "meshwright", "clientSecret": operator_secret}},
    )


def _deploy(site: Site, command: list[str], files: dict[str, str]) -> None:
    write_secret(f"{site.control}-config", files | {"policy.json": (CONFIG / "policy.json").read_text()})
    values = {"program": command[0], "command": json.dumps(command), "state": secrets.token_hex(4)}
    apply_manifest("control.yaml", name=site.control, port=site.port, **values)
    wait_until("Available", f"deployment/{site.control}")


def _in_control_pod(site: Site, *command: str, stdin: str = "") -> str:
    return kubectl(
        "exec", "--stdin", "--namespace", NAMESPACE, f"deployment/{site.control}", "--", *command, stdin=stdin
    ).strip()


CONTROL_SERVERS = {
    "headscale": ControlServer("headscale", _start_headscale),
    "tailscale": ControlServer("standin", _start_standin),
}
