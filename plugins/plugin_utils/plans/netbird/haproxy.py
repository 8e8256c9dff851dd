"""The forwarder in a router's pod: HAProxy's files, its container, and what it reports back.

HAProxy listens on all of PORTS from the start and looks up each connection's rule, so new rules need no reload.
The files in forwarder/ are its program; only the file `rules` differs between routers.
"""

import hashlib
import json
import pkgutil
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

# Below the NetBird client's own ports, node ports and the ephemeral range.
PORTS = range(10000, 14096)
HEALTH_PORT = 9999
RESOLV_VOLUME = "resolv-conf"
HOME = "/run/forwarder"
USER = 65532
DRAIN = {"preStop": {"exec": {"command": ["sleep", "3"]}}}
"""Keeps a container of a deleted pod at work until Services have stopped sending it connections."""

# Linux takes the unspecified addresses for loopback. ::/96 holds ::, ::1 and the obsolete IPv4-compatible forms.
_FORBIDDEN = tuple(map(ip_network, ("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "::/96", "fe80::/10")))
_HOST = re.compile(r"[0-9A-Za-z.:-]{1,253}")

# On the pod's own addresses only, so that peers cannot use the rules through the NetBird interface.
_START = f"""\
for address in $(echo "$POD_IPS" | tr , ' '); do
  LISTEN="${{LISTEN:+$LISTEN,}}$address:{PORTS[0]}-{PORTS[-1]}"
  HEALTH="${{HEALTH:+$HEALTH,}}$address:{HEALTH_PORT}"
done
export LISTEN HEALTH
exec haproxy -W -db -S {HOME}/sockets/master -f {HOME}/config/haproxy.cfg
"""


class State(StrEnum):
    FORWARDING = "forwarding"
    UNRESOLVED = "unresolved"
    """The name has no address."""
    FORBIDDEN = "forbidden"
    """The name's address is loopback or link-local."""


@dataclass(frozen=True, order=True)
class Rule:
    listen: int
    host: str
    """A name, or an address without brackets."""
    port: int

    @property
    def id(self) -> str:
        """What a pod's report calls this rule."""
        return _digest(f"{self.listen} {self.host} {self.port}")


def is_forbidden(host: str) -> bool:
    """Whether a host is an address that is never forwarded to. A name is judged in the pod, by what it resolves to."""
    try:
        address = ip_address(host)
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        address = address.ipv4_mapped or address
    return any(address in network for network in _FORBIDDEN)


def files(rules: Iterable[Rule]) -> dict[str, str]:
    """The data of a router's ConfigMap. An unusable rule is left out, so that it costs the others nothing."""
    lines = "".join(f"{rule.id} {rule.listen} {rule.host} {rule.port}\n" for rule in sorted(rules) if _usable(rule))
    # The pod looks at the first line fifty times a second, and at the rest when that changes.
    return _PROGRAM | {"rules": f"{_digest(lines)}\n{lines}"}


def read_report(text: str) -> dict[str, State]:
    """The state of each rule that a pod has, by the rule's ID."""
    lines = (line.partition(" ") for line in text.splitlines())
    return {rule_id: State(state) for rule_id, _, state in lines if state in State}


def container(image: str, report_configmap: str) -> dict[str, Any]:
    """The forwarder's container. It patches its report into a ConfigMap, under its pod's UID."""
    fields = {"POD_IPS": "status.podIPs", "POD_UID": "metadata.uid", "POD_NAMESPACE": "metadata.namespace"}
    return {
        # Upstream's name, by which existing pod templates refer to it.
        "name": "kube-egress-forwarder",
        "image": image,
        "command": ["sh", "-ec", _START],
        "env": [
            *({"name": name, "valueFrom": {"fieldRef": {"fieldPath": path}}} for name, path in fields.items()),
            {"name": "REPORT_CONFIGMAP", "value": report_configmap},
        ],
        "resources": {"requests": {"cpu": "100m", "memory": "128Mi"}},
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": USER,
            "runAsGroup": USER,
            "readOnlyRootFilesystem": True,
            "allowPrivilegeEscalation": False,
            "capabilities": {"drop": ["ALL"]},
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "lifecycle": DRAIN,
        # It needs no liveness probe: HAProxy's watchdog ends a stuck worker, and the master then exits.
        "startupProbe": {"httpGet": {"path": "/", "port": HEALTH_PORT}, "periodSeconds": 1, "failureThreshold": 60},
        "volumeMounts": [
            {"name": RESOLV_VOLUME, "mountPath": "/etc/resolv.conf", "subPath": "resolv.conf", "readOnly": True},
            {"name": "forwarder-config", "mountPath": f"{HOME}/config", "readOnly": True},
            {"name": "forwarder-account", "mountPath": f"{HOME}/account", "readOnly": True},
            {"name": "forwarder-sockets", "mountPath": f"{HOME}/sockets"},
        ],
    }


def volumes(rules_configmap: str) -> list[dict[str, Any]]:
    """The volumes that the container mounts, except RESOLV_VOLUME, which it shares with the NetBird client."""
    account = [{"serviceAccountToken": {"path": "token"}}, {"configMap": {"name": "kube-root-ca.crt"}}]
    return [
        {"name": "forwarder-config", "configMap": {"name": rules_configmap}},
        {"name": "forwarder-account", "projected": {"sources": account}},
        {"name": "forwarder-sockets", "emptyDir": {}},
    ]


def _usable(rule: Rule) -> bool:
    in_range = rule.listen in PORTS and 0 < rule.port < 2**16
    return in_range and _HOST.fullmatch(rule.host) is not None and not is_forbidden(rule.host)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _packaged(name: str) -> str:
    content = pkgutil.get_data(__name__, f"forwarder/{name}")
    assert content is not None
    return content.decode()


_PROGRAM = {name: _packaged(name) for name in ("haproxy.cfg", "main.lua", "names.lua", "report.lua", "sockets.lua")}
_PROGRAM["forbidden"] = "".join(f"{network}\n" for network in _FORBIDDEN)
PROGRAM_DIGEST = _digest(json.dumps(_PROGRAM))
"""For the pod's template: a running HAProxy rereads its rules, but not its program."""
