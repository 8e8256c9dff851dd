"""Turn changes in the cluster into errands. It keeps fingerprints, never objects."""

from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from plugins.plugin_utils.plans.kinds import PROXY_KINDS
from plugins.plugin_utils.plans.names import FINALIZER, Json, Owner, is_deleting
from plugins.plugin_utils.plans.observed import is_established
from plugins.plugin_utils.plans.settings import Settings

from .agenda import Agenda, Errand
from .children import fingerprint, owner_of
from .claims import is_claimed
from .key import Key

_DEBOUNCE = 0.02
# A run that was queued before a release puts the finalizer back for a moment. Claiming that would never end.
_STRAY_DELAY = 2.0
_SERVICES = PROXY_KINDS["Service"]


class Parent(NamedTuple):
    key: Key
    class_name: str
    leaving: bool


class Child(NamedTuple):
    owner: Owner
    fingerprint: int


class Tracker:
    """Not thread-safe. Each `notice` method returns whether the object is of any interest."""

    def __init__(self, settings: Settings, agenda: Agenda, deleted: Callable[[str, str, str], None]) -> None:
        self._settings = settings
        self._agenda = agenda
        self._deleted = deleted
        self._parents: dict[Owner, Parent] = {}
        self._children: dict[Key, Child] = {}
        self._child_counts: Counter[Owner] = Counter()
        self._classes: dict[Key, tuple[str, int]] = {}
        self._can_monitor = False
        self.loaded = False
        """Until then nothing is woken, because the SDK starts by running everything."""

    def has_children(self, owner: Owner) -> bool:
        return owner in self._child_counts

    def orphans(self) -> list[Owner]:
        return sorted(owner for owner in self._child_counts if owner not in self._parents)

    def notice_connector(self, key: Key, connector: Json | None) -> bool:
        self._track_parent(key, connector)
        return True

    def notice_service(self, key: Key, service: Json | None) -> bool:
        is_child = key.namespace == self._settings["namespace"] and self.notice_child(key, service)
        claimed = service is not None and is_claimed(service)
        self._track_parent(key, service if claimed else None)
        claim = Errand("claim", key)
        if service is not None and not claimed and _SERVICES.asks_for_proxy(service, self._settings):
            self._agenda.add(claim, 0)
        elif service is not None and not claimed and self._is_stray(service):
            self._agenda.add(claim, _STRAY_DELAY)
        else:
            self._agenda.cancel(claim)
        return is_child or claimed

    def notice_child(self, key: Key, resource: Json | None) -> bool:
        owner = owner_of(resource) if resource else None
        new = Child(owner, fingerprint(key.kind, resource)) if resource and owner else None
        old = self._children.pop(key, None)
        if new:
            self._children[key] = new
            self._child_counts[new.owner] += 1
        if old:
            self._child_counts[old.owner] -= 1
            if not self._child_counts[old.owner]:
                del self._child_counts[old.owner]
        # The run that creates a child needs no telling, but pods come from the StatefulSet controller.
        changed = old or (new if key.kind == "Pod" else None)
        parent = self._parents.get(changed.owner) if changed and new != old else None
        # A parent that is leaving waits for pods alone. Another wake would collide with its release.
        if parent and (not parent.leaving or (key.kind == "Pod" and not new)):
            self._wake(parent.key)
        return new is not None

    def notice_class(self, key: Key, proxy_class: Json | None) -> bool:
        old = self._classes.pop(key, None)
        if proxy_class:
            self._classes[key] = (proxy_class["metadata"]["uid"], proxy_class["metadata"]["generation"])
        else:
            self._deleted(*key)
        if self._classes.get(key) != old:
            self._wake_users(key.name)
        return True

    def notice_monitor_crd(self, key: Key, crd: Json | None) -> bool:
        if self._can_monitor != is_established(crd):
            self._can_monitor = not self._can_monitor
            for class_key in self._classes:
                self._wake(class_key)
                self._wake_users(class_key.name)
        return True

    def wake_all(self, pause: float) -> None:
        for index, key in enumerate([*self._classes, *(parent.key for parent in self._parents.values())]):
            self._wake(key, index * pause)

    def _is_stray(self, service: Json) -> bool:
        """A Service that no longer asks for us, but has not been cleaned up after."""
        return FINALIZER in service["metadata"].get("finalizers", []) or self.has_children(_SERVICES.owner(service))

    def _track_parent(self, key: Key, resource: Json | None) -> None:
        kind = PROXY_KINDS[key.kind]
        owner = kind.owner({"metadata": key._asdict()})
        if resource:
            leaving = is_deleting(resource) or not kind.asks_for_proxy(resource, self._settings)
            self._parents[owner] = Parent(key, kind.class_name(resource, self._settings)[1], leaving)
        elif self._parents.pop(owner, None):
            self._deleted(*key)

    def _wake_users(self, class_name: str) -> None:
        for parent in self._parents.values():
            if parent.class_name == class_name:
                self._wake(parent.key)

    def _wake(self, key: Key, delay: float = 0) -> None:
        if self.loaded:
            self._agenda.add(Errand("wake", key), _DEBOUNCE + delay)
