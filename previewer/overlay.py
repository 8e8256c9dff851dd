"""A copy of the cluster in memory, where writes land. Objects in it are replaced, never changed in place."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import Protocol

from plugins.plugin_utils.plans.names import Json, Key, is_deleting, labels_of, replica_name

from .job import key_of
from .merging import laid_over, merge_patch, others_share
from .stored import NOW, as_stored


class Origin(Protocol):
    def get(self, key: Key) -> Json | None: ...

    def items(self, kind: str, namespace: str) -> list[Json]: ...

    def try_write(self, stored: Json | None, wanted: Json, *, apply: bool) -> Json | None: ...


class Overlay:
    def __init__(self, origin: Origin, namespace: str) -> None:
        self._origin = origin
        self._namespace = namespace
        self._objects: defaultdict[str, dict[Key, Json | None]] = defaultdict(dict)
        self._listed: set[tuple[str, str]] = set()
        self._versions = count(1)
        self.before: dict[Key, Json | None] = {}
        """What each written object was at first, in the order of writing."""
        self.reowned: set[Key] = set()
        """Objects whose managedFields have been rewritten."""
        self.scaled_away: set[Key] = set()

    def get(self, key: Key) -> Json | None:
        known = self._objects[key.kind]
        if key.namespace == self._namespace:
            self._list(key.kind, key.namespace)
        if key not in known and not self._is_listed(key.kind, key.namespace):
            known[key] = self._origin.get(key)
        return known.get(key)

    def items(self, kind: str, namespace: str, labels: Mapping[str, str]) -> list[Json]:
        self._list(kind, namespace)
        found = {
            key: one
            for key, one in self._objects[kind].items()
            if one and namespace in ("", key.namespace) and labels.items() <= labels_of(one).items()
        }
        return [found[key] for key in sorted(found)]

    def assume(self, resource: Json) -> None:
        """Add an object that the chart installs, unless it is there."""
        if not self.get(key := key_of(resource)):
            self._objects[key.kind][key] = as_stored(resource)

    def applied(self, manifest: Json) -> Json:
        """The result of a server-side apply. Like `created` and `patched`, it stores nothing."""
        key = key_of(manifest)
        live = self.get(key)
        if live is None:
            return self.created(manifest)
        if not (original := self._original(live)):
            return dict(laid_over(live, manifest))
        if key in self.reowned:
            # The API server has not seen the new owners, so its own apply would keep the fields that they drop.
            wanted = merge_patch(others_share(live), manifest | {"status": live.get("status")})
            result = self._origin.try_write(original, wanted, apply=False)
        else:
            result = self._origin.try_write(original, manifest, apply=True)
        return result or dict(laid_over(live, manifest))

    def created(self, manifest: Json) -> Json:
        name_is_taken = self.before.get(key_of(manifest))
        return as_stored((not name_is_taken and self._origin.try_write(None, manifest, apply=False)) or manifest)

    def patched(self, live: Json, patch: Json) -> Json:
        key, metadata = key_of(live), patch.get("metadata", {})
        wanted: Json = merge_patch(live, patch)
        if "managedFields" in metadata:
            self.reowned.add(key)
        if not (original := self._original(live)):
            return wanted
        result = self._origin.try_write(original, wanted, apply=False)
        return result | {"status": live["status"]} if result and "status" in live else result or wanted

    def store(self, resource: Json) -> Json:
        key = key_of(resource)
        live = self.get(key)
        counters = {name: live["metadata"].get(name) for name in ("resourceVersion", "generation")} if live else {}
        resource = dict(merge_patch(resource, {"metadata": counters}))
        if resource != live:
            counters["resourceVersion"] = f"preview-{next(self._versions)}"
            if live and counters["generation"] and resource.get("spec") != live.get("spec"):
                counters["generation"] += 1
            resource = merge_patch(resource, {"metadata": counters})
            is_released = is_deleting(resource) and not resource["metadata"].get("finalizers") and key.kind != "Pod"
            self._put(key, None if is_released else resource)
        return resource

    def delete(self, live: Json) -> None:
        if live["metadata"].get("finalizers"):
            self.store(merge_patch(live, {"metadata": {"deletionTimestamp": NOW}}))
        else:
            self._put(key_of(live), None)

    def _put(self, key: Key, resource: Json | None) -> None:
        live = self.get(key)
        self.before.setdefault(key, live)
        self._objects[key.kind][key] = resource
        if live and key.kind == "StatefulSet":
            self._stop_pods(
                key, resource["spec"].get("replicas", 1) if resource else 0, live["spec"].get("replicas", 1)
            )

    def _stop_pods(self, stateful_set: Key, first: int, end: int) -> None:
        """Roles wait for this before they remove a device."""
        for ordinal in range(first, end):
            pod = Key("Pod", stateful_set.namespace, replica_name(stateful_set.name, ordinal))
            if self.get(pod):
                self.scaled_away.add(pod)
                self._put(pod, None)

    def _original(self, live: Json) -> Json | None:
        """The same object as the origin has it, unless it was created here."""
        first = self.before.get(key_of(live), live)
        return first if first and first["metadata"]["uid"] == live["metadata"]["uid"] else None

    def _is_listed(self, kind: str, namespace: str) -> bool:
        return not self._listed.isdisjoint({(kind, namespace), (kind, "")})

    def _list(self, kind: str, namespace: str) -> None:
        if not self._is_listed(kind, namespace):
            for resource in self._origin.items(kind, namespace):
                self._objects[kind].setdefault(key_of(resource), resource)
            self._listed.add((kind, namespace))
