"""Plays the SDK and the waker: claims objects, and runs each until nothing that it has read changes."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import RESOURCES, sandboxed_kube
from plugins.plugin_utils.clients.writer import Writer
from plugins.plugin_utils.plans.adoption import swapped_finalizers
from plugins.plugin_utils.plans.groups.helm_group import helm_group_writes
from plugins.plugin_utils.plans.kinds import PROXY_KINDS
from plugins.plugin_utils.plans.names import MANAGED, Json, Key, is_deleting, labels_of
from plugins.plugin_utils.plans.networks import Networks
from plugins.plugin_utils.plans.settings import Settings
from runtime.runner.report import Report
from runtime.waker.children import owner_of
from runtime.waker.claims import awaits_claim, claim_patch

from .api import Api, Query
from .control import NOT_ASKED
from .effects import effect_on
from .job import Entry, Verdict, key_of
from .merging import merge_patch
from .overlay import Overlay
from .watched import watches

type RunRole = Callable[[str, Json], Report]
"""Takes a role's name and its variables."""

_MOST_ROUNDS = 30
# A role that comes back this soon has a next step, and is not waiting for anything.
_NEXT_STEP_SECONDS = 1.0
_VERDICTS: dict[str, Verdict] = {"stalled": "refused", "failed": "failed"}
_KUBERNETES_CHANGE = re.compile(rf"({'|'.join(RESOURCES)})/")


@dataclass
class _Progress:
    entry: Entry
    written: list[Key] = field(default_factory=list)
    reads: dict[Query, list[str]] = field(default_factory=dict)
    goes_on: bool = True


class Simulation:
    def __init__(self, overlay: Overlay, settings: Settings, networks: Networks) -> None:
        self.api = Api(overlay)
        self._overlay = overlay
        self._watches = {kind: watch for kind, watch in watches().items() if networks.serves(watch.group)}
        self._serves_tailscale = networks.tailscale
        self._settings = settings
        self._progress: dict[Key, _Progress] = {}

    def settle(self, run_role: RunRole) -> list[Entry]:
        if self._serves_tailscale:
            self._provide_helm_group()
            self._swap_finalizers()
            self._claim()
        for _ in range(_MOST_ROUNDS):
            ran = False
            for key in self._watched():
                if self._is_due(key):
                    self._reconcile(key, run_role)
                    ran = True
            if not ran:
                break
        for key in filter(self._is_due, self._watched()):
            entry = self._progress_of(key).entry
            entry.verdict = "failed"
            entry.message = f"It has not settled after {_MOST_ROUNDS} runs. {entry.message}".strip()
        return list(map(self._finish, self._progress.values()))

    def left_alone(self) -> list[Key]:
        keys = [key_of(parent) for kind in self._watches for parent in self._overlay.items(kind, "", {})]
        ours = self._progress.keys() | self._overlay.before.keys()
        return [key for key in keys if key not in ours and key.namespace != self._settings["namespace"]]

    def _provide_helm_group(self) -> None:
        writer = Writer(sandboxed_kube(self.api), check_mode=False, changes=[])
        names = [group["metadata"]["name"] for group in self._overlay.items("ProxyGroup", "", {})]
        for name in dict.fromkeys(filter(None, [*names, self._settings["api_proxy_group"]])):
            key = Key("ProxyGroup", "", name)
            with self._on_behalf_of(key):
                for change in helm_group_writes(name, self._overlay.get(key), self._settings):
                    writer.write(change)

    def _claim(self) -> None:
        namespace, labels = self._settings["namespace"], {MANAGED: "true"}
        kinds = ("ConfigMap", "Secret", "StatefulSet")
        owners = {owner_of(child) for kind in kinds for child in self._overlay.items(kind, namespace, labels)}
        for parent in [one for kind in PROXY_KINDS for one in self._overlay.items(kind, "", {}) if awaits_claim(one)]:
            if patch := claim_patch(parent, self._settings, PROXY_KINDS[parent["kind"]].owner(parent) in owners):
                self._patch(parent, patch, key_of(parent))

    def _swap_finalizers(self) -> None:
        objects = [one for kind in (*PROXY_KINDS, "ProxyClass") for one in self._overlay.items(kind, "", {})]
        parents = {PROXY_KINDS[one["kind"]].owner(one): key_of(one) for one in objects if one["kind"] in PROXY_KINDS}
        for one in objects:
            if (finalizers := swapped_finalizers(one)) is not None:
                owner = owner_of(one)
                parent = parents.get(owner) if owner else None
                self._patch(one, {"metadata": {"finalizers": finalizers or None}}, parent or key_of(one))

    def _patch(self, resource: Json, patch: Json, parent: Key) -> None:
        with self._on_behalf_of(parent) as progress:
            try:
                self._overlay.store(self._overlay.patched(resource, patch))
            except CallError as error:
                progress.entry.verdict, progress.entry.message = "failed", str(error)

    def _watched(self) -> list[Key]:
        """The oldest of a kind first, since of two that want one name the older is to have it."""
        return [
            key_of(parent)
            for kind, watch in self._watches.items()
            for parent in sorted(
                self._overlay.items(kind, "", watch.labels), key=lambda one: one["metadata"]["creationTimestamp"]
            )
        ]

    def _is_due(self, key: Key) -> bool:
        progress = self._progress_of(key)
        return progress.goes_on or any(self.api.versions(query) != seen for query, seen in progress.reads.items())

    def _reconcile(self, key: Key, run_role: RunRole) -> None:
        watch, parent = watches()[key.kind], self._overlay.get(key)
        if parent is None or not watch.labels.items() <= labels_of(parent).items():
            return
        with self._on_behalf_of(key) as progress:
            progress.goes_on = False
            if is_deleting(parent) and watch.finalizer not in parent["metadata"].get("finalizers", []):
                return
            if watch.finalizer:
                parent = self._set_finalizer(parent, watch.finalizer, held=True)
            self.api.reads, self.api.warnings = {}, []
            report = run_role(watch.final_role if is_deleting(parent) else watch.role, {watch.variable: parent})
            after = self._overlay.get(key)
            if after and is_deleting(after) and not (report.errors or report.requeue_after):
                self._set_finalizer(after, watch.finalizer, held=False)
            progress.reads = self.api.reads | {Query(key): self.api.versions(Query(key))}
            progress.goes_on = _has_next_step(parent, after, report)
            self._record(progress.entry, report)

    def _set_finalizer(self, parent: Json, finalizer: str, *, held: bool) -> Json:
        names = dict.fromkeys([*parent["metadata"].get("finalizers", []), finalizer])
        finalizers = [name for name in names if held or name != finalizer]
        return self._overlay.store(merge_patch(parent, {"metadata": {"finalizers": finalizers or None}}))

    def _record(self, entry: Entry, report: Report) -> None:
        entry.verdict = _VERDICTS.get(report.outcome, "accepted")
        entry.message = "" if report.outcome in ("done", "gone") else report.message
        entry.warnings = [
            warning for warning in self.api.warnings if warning != report.message and NOT_ASKED not in warning
        ]
        if NOT_ASKED in entry.message:
            entry.verdict, entry.message = "unchecked", "The rest depends on the control server, which was not asked."
        elsewhere = [change for change in report.changes if not _KUBERNETES_CHANGE.match(change)]
        entry.control_changes = list(dict.fromkeys(entry.control_changes + elsewhere))

    def _finish(self, progress: _Progress) -> Entry:
        progress.entry.effects = list(filter(None, (effect_on(key, self._overlay) for key in progress.written)))
        return progress.entry

    def _progress_of(self, key: Key) -> _Progress:
        return self._progress.setdefault(key, _Progress(Entry(**key._asdict())))

    @contextmanager
    def _on_behalf_of(self, key: Key) -> Iterator[_Progress]:
        """An object that is written for the first time is listed under this one."""
        progress, known = self._progress_of(key), len(self._overlay.before)
        yield progress
        progress.written += list(self._overlay.before)[known:]


def _has_next_step(parent: Json, after: Json | None, report: Report) -> bool:
    """A run that has only written its verdict into the status would find the same again."""
    if after is None:
        return False
    ignored = {"status": None, "metadata": {"resourceVersion": None}}
    edited = merge_patch(after, ignored) != merge_patch(parent, ignored)
    soon = bool(report.requeue_after) and float(report.requeue_after.removesuffix("s")) <= _NEXT_STEP_SECONDS
    stepped = bool(report.changes) and (report.outcome == "gone" or (report.outcome != "failed" and soon))
    return edited or stepped or report.reason == "Conflict"
