"""Turn changes in the cluster into errands. It keeps fingerprints, never objects."""

import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from plugins.plugin_utils.plans.adoption import swapped_finalizers
from plugins.plugin_utils.plans.claimed import may_be_set
from plugins.plugin_utils.plans.groups.claims import Claim, claimed_hostname, name_key, read_claim
from plugins.plugin_utils.plans.groups.helm_group import is_from_helm
from plugins.plugin_utils.plans.kinds import PROXY_KINDS
from plugins.plugin_utils.plans.names import (
    DNS_RECORD,
    FINALIZER,
    PAUSED,
    SLICE_SERVICE,
    Json,
    Key,
    Owner,
    created_at,
    is_deleting,
    labels_of,
)
from plugins.plugin_utils.plans.service import endpoints_key
from plugins.plugin_utils.plans.settings import Settings
from plugins.plugin_utils.plans.summaries import has_ready_endpoint

from .agenda import Agenda, Errand
from .children import DNS, fingerprint, group_of, owner_of, roster_lines
from .claims import awaits_claim
from .device_poll import Identity, identity_in
from .needs import ADMISSION, Need, needs_of, users_of, version_of
from .rollout import Rollout

_DEBOUNCE = 0.02
# A run that was queued before a release puts the finalizer back for a moment. Claiming that would never end.
_STRAY_DELAY = 2.0


class Parent(NamedTuple):
    needs: frozenset[Need]
    version: int
    leaving: bool
    paused: bool
    unapproved: bool


class Child(NamedTuple):
    owner: Owner
    fingerprint: int
    has_record: bool
    group: Owner | None


class Tracker:
    """Not thread-safe. Each `notice` method returns whether the object is of any interest."""

    def __init__(self, settings: Settings, agenda: Agenda, deleted: Callable[[str, str, str], None]) -> None:
        self._settings = settings
        self._agenda = agenda
        self._deleted = deleted
        self._parents: dict[Key, Parent] = {}
        self._dependents: defaultdict[Need, set[Key]] = defaultdict(set)
        self._children: dict[Key, Child] = {}
        self._child_counts: Counter[Owner] = Counter()
        self._rosters: dict[Key, dict[Owner, int]] = {}
        self._ready_slices: dict[Key, Key] = {}
        self._claims: dict[str, Claim] = {}
        self._identities: dict[Key, Identity] = {}
        self.rollout = Rollout(settings["adopt_at_once"])
        self.loaded = False
        """Until then nothing is woken, because the SDK starts by running everything."""

    def has_children(self, parent: Json) -> bool:
        return PROXY_KINDS[parent["kind"]].owner(parent) in self._child_counts

    def orphans(self) -> list[Owner]:
        return sorted(owner for owner in self._child_counts if owner not in self._dependents)

    def notice_reference(self, key: Key, resource: Json | None) -> bool:
        self._signal(key)
        return key in self._dependents

    def claims(self) -> list[Claim]:
        return list(self._claims.values())

    def identities(self) -> dict[str, list[Identity]]:
        """By tailnet, those whose parent wants them looked after."""
        found = defaultdict(list)
        for identity in self._identities.values():
            for parent in map(self._parents.__getitem__, self._dependents.get(identity.owner, ())):
                if not (parent.leaving or parent.paused):
                    tailnets = (need.name for need in parent.needs if isinstance(need, Key) and need.kind == "Tailnet")
                    found[next(tailnets, "")].append(identity)
        return found

    def unapproved(self) -> set[Owner]:
        parents = [parent for parent in self._parents.values() if parent.unapproved]
        return {need for parent in parents for need in parent.needs if isinstance(need, Owner)}

    def signal_all(self, needs: Iterable[Need]) -> None:
        for need in needs:
            self._signal(need)

    def notice_admission(self, key: Key, resource: Json | None) -> bool:
        if policies := self._dependents.get(ADMISSION):
            self._wake(min(policies))
        return True

    def notice_endpoints(self, key: Key, endpoint_slice: Json | None) -> bool:
        old, new = self._ready_slices.pop(key, None), None
        if endpoint_slice and has_ready_endpoint(endpoint_slice):
            new = self._ready_slices[key] = endpoints_key(
                key.namespace, labels_of(endpoint_slice).get(SLICE_SERVICE, "")
            )
        for need in filter(None, (old, new) if old != new else ()):
            self._signal(need)
        return new is not None

    def notice_group(self, key: Key, group: Json | None) -> bool:
        if key.name == self._settings["api_proxy_group"] or (group and is_from_helm(group)):
            self._agenda.add(Errand("provide", key), 0)
        return self.notice_parent(key, group)

    def notice_secret(self, key: Key, secret: Json | None) -> bool:
        self._identities.pop(key, None)
        if secret and (owner := owner_of(secret)) and (identity := identity_in(key, secret, owner)):
            self._identities[key] = identity
        return self.notice_child(key, secret) | self.notice_reference(key, secret)

    def notice_service(self, key: Key, service: Json | None) -> bool:
        is_child = key.namespace == self._settings["namespace"] and self.notice_child(key, service)
        return is_child | self.notice_reference(key, service) | self.notice_parent(key, service)

    def notice_parent(self, key: Key, resource: Json | None) -> bool:
        if resource and swapped_finalizers(resource) is not None:
            self._agenda.add(Errand("adopt", key), min(created_at(resource) - time.time(), 0))
        claim = Errand("claim", key)
        if resource is None or not awaits_claim(resource):
            self._agenda.cancel(claim)
        elif PROXY_KINDS[key.kind].asks_for_proxy(resource, self._settings):
            # The oldest first, since of two that want one name the older is to have it.
            self._agenda.add(claim, min(created_at(resource) - time.time(), 0))
        else:
            if FINALIZER in resource["metadata"].get("finalizers", []) or self.has_children(resource):
                self._agenda.add(claim, _STRAY_DELAY)
            else:
                self._agenda.cancel(claim)
            resource = None
        self._track(key, resource)
        return resource is not None

    def notice_child(self, key: Key, resource: Json | None) -> bool:
        owner = owner_of(resource) if resource else None
        old, new = self._children.pop(key, None), None
        if resource and owner:
            has_record = DNS_RECORD in labels_of(resource)
            new = self._children[key] = Child(owner, fingerprint(key.kind, resource), has_record, group_of(resource))
            self._child_counts[owner] += 1
        if old:
            self._child_counts[old.owner] -= 1
            if not self._child_counts[old.owner]:
                del self._child_counts[old.owner]
        if new != old:
            self._signal_child(key, old, new)
        if key.kind == "StatefulSet":
            self.rollout.notice(key, resource if new else None, time.monotonic())
        if key.kind == "ConfigMap":
            self._notice_roster(key, roster_lines(resource))
            self._notice_claim(key, resource)
        return new is not None or key in self._rosters

    def wake_all(self, pause: float) -> None:
        for index, key in enumerate(self._parents):
            self._wake(key, index * pause)

    def _signal_child(self, key: Key, old: Child | None, new: Child | None) -> None:
        child = old or new
        assert child
        # A record's addresses are in a pod or a Service, and its name may be in the Secret named like the pod.
        if self._children.get(key._replace(kind="Pod"), child).has_record:
            self._signal(DNS)
        if child.group and key.kind == "ConfigMap":
            self._signal(child.group)
            self._signal(new.group if new and new.group else child.group)
        # The run that creates a child needs no telling, but for pods and for the nameserver's new address.
        if old or key.kind == "Pod" or (key.kind, child.owner) == ("Service", DNS):
            writer = child.group if child.group and key.kind != "ConfigMap" else child.owner
            # A parent that is leaving waits for pods alone. Another wake would collide with its release.
            self._signal(writer, even_if_leaving=key.kind == "Pod" and not new)

    def _notice_claim(self, key: Key, config_map: Json | None) -> None:
        if hostname := claimed_hostname(key.name):
            if config_map:
                self._claims[key.name] = read_claim(config_map)
            elif self._claims.pop(key.name, None) is not None:
                self._signal(name_key(hostname), even_if_leaving=False)

    def _notice_roster(self, key: Key, lines: dict[Owner, int]) -> None:
        """Only the members whose own line has changed are woken."""
        for member in {member for member, _ in self._rosters.pop(key, {}).items() ^ lines.items()}:
            self._signal(member)
        if lines:
            self._rosters[key] = lines

    def _track(self, key: Key, resource: Json | None) -> None:
        old = self._parents.pop(key, None)
        new = self._parent(key, resource) if resource else None
        for need in old.needs if old else ():
            self._dependents[need].remove(key)
            if not self._dependents[need]:
                del self._dependents[need]
        if new:
            self._parents[key] = new
            for need in new.needs:
                self._dependents[need].add(key)
        if old and not new:
            self._deleted(*key)
            self._signal_departure(key, old)
        # The SDK does not see a label that names another class, and a new need may have changed unnoticed.
        if old and new and new.needs - old.needs:
            self._wake(key)
        if (old and old.version) != (new and new.version):
            self._signal(key)

    def _parent(self, key: Key, resource: Json) -> Parent:
        kind = PROXY_KINDS.get(key.kind)
        leaving = kind is not None and (is_deleting(resource) or not kind.asks_for_proxy(resource, self._settings))
        unapproved = "routesAwaitingApproval" in resource.get("status", {})
        needs = needs_of(key, resource, self._settings)
        return Parent(needs, version_of(resource), leaving, may_be_set(resource, PAUSED), unapproved)

    def _signal_departure(self, key: Key, parent: Parent) -> None:
        if key.kind == "DNSConfig":
            self._signal(DNS)
        for need in parent.needs:
            if isinstance(need, Key) and need.kind == "Tailnet":
                self._signal(users_of(need))

    def _signal(self, need: Need, *, even_if_leaving: bool = True) -> None:
        for key in self._dependents.get(need, ()):
            if even_if_leaving or not self._parents[key].leaving:
                self._wake(key)

    def _wake(self, key: Key, delay: float = 0) -> None:
        if self.loaded:
            self._agenda.add(Errand("wake", key), _DEBOUNCE + delay)
