"""A group's certificates. Replica 0 issues each into a Secret; the others read it once and keep it in memory."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import cached_property

from ..changes import Change, annotate, create, delete, patch
from ..names import CERTIFICATES, PROXY_GROUP, SECRET_TYPE, SERVICE_NAME, Owner, shorten
from ..tailscaled import content_hash
from .claims import claim_label
from .fleet import Fleet, Host, dns_suffix
from .records import dump

_RBAC = "rbac.authorization.k8s.io"
# The note of what a pod may hold is an annotation, and those are limited to 256 KiB.
_MOST_NOTED = 5000


def rights_name(group: Owner) -> str:
    return f"{group.child_name()}-certs"


@dataclass(frozen=True)
class Certificates:
    fleet: Fleet
    wanted: Mapping[str, Mapping[str, str]]
    """The labels of each hostname's owner."""
    issuing: Collection[str]
    """The hostnames that replica 0 has loaded."""

    def is_issued(self, hostname: str) -> bool:
        return bool(self._digest(hostname))

    def has_place(self, hostname: str) -> bool:
        """Its Secret is named after the tailnet's domain, which is known once a replica has logged in."""
        return hostname in self._domains

    def must_start_over(self, hostname: str) -> bool:
        """Replica 0 looks for a lost certificate once a day, or when the name returns to its config."""
        issuers = [host for host in self.fleet.hosts if host.ordinal == 0]
        return not self.is_issued(hostname) and any(_key(hostname) in host.pod["certificates"] for host in issuers)

    def provide(self) -> list[Change]:
        """The Secrets, and the pods' rights on them."""
        if not self._domains:
            return []
        fleet, name, labels = self.fleet, rights_name(self.fleet.owner), self.fleet.owner.labels()
        rule = {"apiGroups": [""], "resources": ["secrets"], "verbs": ["get", "patch", "update"]}
        role = {"metadata": {"labels": labels}, "rules": [rule | {"resourceNames": sorted(self._domains.values())}]}
        binding = {
            "metadata": {"labels": labels},
            "roleRef": {"apiGroup": _RBAC, "kind": "Role", "name": name},
            "subjects": [
                {"kind": "ServiceAccount", "name": account, "namespace": fleet.namespace} for account in fleet.accounts
            ],
        }
        secrets = [write for hostname in self._domains for write in self._secret_writes(hostname)]
        return secrets + fleet.ensure("Role", name, role) + fleet.ensure("RoleBinding", name, binding)

    def follow_up(self) -> list[Change]:
        """Note on each pod which certificates it may hold, and restart one that holds an old one."""
        fleet, writes = self.fleet, []
        for host in fleet.hosts:
            if (noted := self._noted(host)) != host.pod["certificates"]:
                writes.append(annotate("Pod", fleet.namespace, host.name, host.pod["uid"], {CERTIFICATES: dump(noted)}))
        outdated = [host for host in fleet.hosts if self._is_outdated(host)]
        if outdated and sum(host.pod["gate_open"] for host in fleet.hosts) == fleet.replicas:
            writes.append(delete("Pod", fleet.namespace, outdated[-1].name, outdated[-1].pod["uid"]))
        return writes + self.removals()

    @cached_property
    def _domains(self) -> dict[str, str]:
        suffix = dns_suffix(self.fleet.seen)
        return {hostname: f"{hostname}.{suffix}" for hostname in self.wanted if suffix}

    @cached_property
    def _current(self) -> dict[str, str]:
        return {_key(hostname): digest for hostname in self._domains if (digest := self._digest(hostname))}

    def _digest(self, hostname: str) -> str:
        live = self.fleet.view["certificates"].get(self._domains.get(hostname, ""))
        return live["digest"] if live else ""

    def _secret_writes(self, hostname: str) -> list[Change]:
        fleet, domain = self.fleet, self._domains[hostname]
        labels = {
            **self.wanted[hostname],
            PROXY_GROUP: fleet.owner.name,
            SECRET_TYPE: "certs",
            SERVICE_NAME: claim_label(hostname, fleet.tailnet),
            "tailscale.com/domain": shorten(domain),
        }
        if not (live := fleet.view["certificates"].get(domain)):
            body = {"metadata": {"labels": labels}, "type": "kubernetes.io/tls", "data": {"tls.crt": "", "tls.key": ""}}
            return [create("Secret", fleet.namespace, domain, body)]
        if labels.items() <= live["labels"].items():
            return []
        return [patch("Secret", fleet.namespace, domain, live["uid"], {"metadata": {"labels": labels}})]

    def _noted(self, host: Host) -> dict[str, str]:
        if host.ordinal:
            return self._current | host.pod["certificates"]
        loaded = set(map(_key, self.issuing))
        return {key: digest for key, digest in (host.pod["certificates"] | self._current).items() if key in loaded}

    def _is_outdated(self, host: Host) -> bool:
        noted = host.pod["certificates"]
        renewed = any(noted.get(key, digest) != digest for key, digest in self._current.items())
        return host.ordinal > 0 and (renewed or len(noted) > _MOST_NOTED)

    def removals(self) -> list[Change]:
        """An issued certificate goes when its member gives up the name, so that it survives a move."""
        fleet, name = self.fleet, rights_name(self.fleet.owner)
        unused = {domain: live for domain, live in fleet.view["certificates"].items() if not live["digest"]}
        for domain in self._domains.values():
            unused.pop(domain, None)
        rights = [] if self._domains else [kind for kind in ("RoleBinding", "Role") if fleet.live(kind, name)]
        return [delete("Secret", fleet.namespace, domain, live["uid"]) for domain, live in unused.items()] + [
            delete(kind, fleet.namespace, name) for kind in rights
        ]


def _key(hostname: str) -> str:
    return content_hash(hostname)[:12]
