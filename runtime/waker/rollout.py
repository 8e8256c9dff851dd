"""Ration the restarts that taking over from Tailscale's operator costs."""

from dataclasses import dataclass, field
from typing import NamedTuple

from plugins.plugin_utils.plans.changes import Change, annotate
from plugins.plugin_utils.plans.names import APPLIED_HASH, TURN, Json, Key, annotations_of

# A role that refuses its parent's spec leaves its turn unused.
_UNUSED_AFTER = 30.0
_WAS_READY, _WAS_BROKEN = "was-ready", "was-broken"


class _Waiting(NamedTuple):
    uid: str
    is_ready: bool


@dataclass
class Rollout:
    """A proxy that worked before its turn holds its place until it works again, so that a fault stops the rest."""

    at_once: int
    _waiting: dict[Key, _Waiting] = field(default_factory=dict)
    _unused: dict[Key, float] = field(default_factory=dict)
    _rolling: set[Key] = field(default_factory=set)

    def notice(self, key: Key, stateful_set: Json | None, now: float) -> None:
        self._waiting.pop(key, None)
        self._rolling.discard(key)
        given = self._unused.pop(key, None)
        if stateful_set is None:
            return
        notes, is_ready = annotations_of(stateful_set), _is_rolled_out(stateful_set)
        if APPLIED_HASH in notes:
            if notes.get(TURN) == _WAS_READY and not is_ready:
                self._rolling.add(key)
        elif TURN in notes or given is not None:
            self._unused[key] = given or now
        else:
            self._waiting[key] = _Waiting(stateful_set["metadata"]["uid"], is_ready)

    def is_busy(self) -> bool:
        return bool(self.at_once and self._waiting)

    def next_turn(self, now: float) -> Change | None:
        taken = len(self._rolling) + sum(now < given + _UNUSED_AFTER for given in self._unused.values())
        if not self.is_busy() or taken >= self.at_once:
            return None
        key = min(self._waiting)
        note = _WAS_READY if self._waiting[key].is_ready else _WAS_BROKEN
        return annotate(key.kind, key.namespace, key.name, self._waiting[key].uid, {TURN: note})

    def gave(self, turn: Change, now: float) -> None:
        """The watch may take a moment to show it."""
        key = Key(turn["kind"], turn["namespace"], turn["name"])
        if self._waiting.pop(key, None):
            self._unused[key] = now


def _is_rolled_out(stateful_set: Json) -> bool:
    status, replicas = stateful_set.get("status", {}), stateful_set["spec"]["replicas"]
    counts = [status.get(key, 0) for key in ("updatedReplicas", "readyReplicas")]
    return bool(status.get("observedGeneration") == stateful_set["metadata"]["generation"] and counts == [replicas] * 2)
