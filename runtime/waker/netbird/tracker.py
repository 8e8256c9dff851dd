"""Turn changes to NetBird's kinds, their children and their references into wakes. It keeps fingerprints only."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from plugins.plugin_utils.plans.names import Json, Key, selector
from plugins.plugin_utils.plans.netbird.names import CHILD, POD_APP
from plugins.plugin_utils.plans.networks import NETBIRD_KINDS

from ..agenda import Agenda, Errand
from .facts import Facts, Need, facts_of, needs_of

_DEBOUNCE = 0.02
_CHILD_KINDS = ("ConfigMap", "Deployment", "PodDisruptionBudget", "Role", "RoleBinding", "Secret", "ServiceAccount")


class Source(NamedTuple):
    kind: str
    namespace: str
    labels: str


def sources(namespaces: list[str]) -> Iterator[Source]:
    ours = selector({CHILD: "true"})
    for namespace in namespaces:
        yield from (Source(kind, namespace, ours) for kind in _CHILD_KINDS)
        yield Source("Pod", namespace, selector(POD_APP))
    yield Source("EndpointSlice", "", ours)
    yield from (Source(kind, "", "") for kind in ("Namespace", "Service", *NETBIRD_KINDS))


class NetBirdTracker:
    """Not thread-safe."""

    def __init__(self, agenda: Agenda, deleted: Callable[[str, str, str], None]) -> None:
        self._agenda = agenda
        self._deleted = deleted
        self._facts: dict[Key, Facts] = {}
        self._needs: dict[Key, set[Need]] = {}
        self._dependents: defaultdict[Need, set[Key]] = defaultdict(set)
        self.loaded = False
        """Until then nothing is woken, because the SDK starts by running everything."""

    def notice(self, key: Key, resource: Json | None) -> bool:
        if key.kind in NETBIRD_KINDS:
            self._track(key, resource)
        old, new = self._facts.pop(key, {}), facts_of(key, resource) if resource else {}
        if new:
            self._facts[key] = new
        changed = {need for need in old if old[need] != new.get(need)}
        for need in changed | {need for need, fact in new.items() if fact.is_news and need not in old}:
            for dependent in self._dependents.get(need, set()) - {key}:
                self._wake(dependent)
        return bool(new)

    def wake_all(self, pause: float) -> None:
        for index, key in enumerate(self._needs):
            self._wake(key, index * pause)

    def _track(self, key: Key, parent: Json | None) -> None:
        old = self._needs.pop(key, set())
        for need in old:
            self._dependents[need].remove(key)
            if not self._dependents[need]:
                del self._dependents[need]
        if parent is None:
            self._deleted(*key)
            return
        new = self._needs[key] = needs_of(key, parent)
        for need in new:
            self._dependents[need].add(key)
        # What it has only now come to need may have changed since its run read it.
        if old and new - old:
            self._wake(key)

    def _wake(self, key: Key, delay: float = 0) -> None:
        if self.loaded:
            self._agenda.add(Errand("wake", key), _DEBOUNCE + delay)
