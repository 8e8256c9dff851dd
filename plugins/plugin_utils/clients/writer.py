"""Carry out a plan's writes, and say what changed."""

import json
from dataclasses import dataclass, field

from lightkube.utils.quantity import equals_canonically

from ..plans.changes import Change
from ..plans.drift import covers
from ..plans.names import APPLIED_HASH, Json, annotations_of
from ..plans.tailscaled import content_hash
from .errors import CallError
from .kube import Kube, manifest_of
from .takeover import take_over_fields

_PAST_TENSE = {
    "apply": "applied",
    "create": "created",
    "patch": "patched",
    "patch_status": "status patched",
    "set_condition": "status patched",
    "delete": "deleted",
}


@dataclass(frozen=True)
class Writer:
    kube: Kube
    check_mode: bool
    changes: list[str]
    _versions: dict[tuple[str, ...], str] = field(default_factory=dict)

    def write(self, change: Change) -> None:
        verb, target = change["verb"], (change["kind"], change["namespace"], change["name"])
        if verb == "create_once":
            self._create_once(change)
            return
        if not self.check_mode:
            if verb == "create":
                self.kube.create(*target, change["body"])
            elif verb == "apply":
                self.kube.apply(manifest_of(*target, change["body"]))
            elif verb == "set_condition":
                self.kube.patch(*target, change["body"], "status", "strategic-merge")
            elif verb == "delete":
                if not self.kube.delete(*target, change["body"]):
                    return
            else:
                self._patch(change)
        self.changes.append(f"{change['kind']}/{change['name']} {_PAST_TENSE[verb]}")

    def _patch(self, change: Change) -> None:
        """A guard on the version that was observed holds after our own earlier write to it."""
        target, body = (change["kind"], change["namespace"], change["name"]), change["body"]
        observed = body.get("metadata", {}).get("resourceVersion")
        if newer := self._versions.get((*target, observed)):
            body = body | {"metadata": body["metadata"] | {"resourceVersion": newer}}
        written = self.kube.patch(*target, body, "status" if change["verb"] == "patch_status" else "")
        if observed:
            self._versions[*target, observed] = written["metadata"]["resourceVersion"]

    def _create_once(self, change: Change) -> None:
        try:
            if not self.kube.get(change["kind"], change["namespace"], change["name"]):
                self.write(change | {"verb": "create"})
        except CallError as error:
            # A namespace that is being deleted takes no event, and that must not stop a clean-up.
            if error.status != 403:
                raise

    def apply(self, manifest: Json, live: Json | None) -> bool:
        """Apply the manifest unless the object has it all. Return whether that gave it a new generation."""
        wanted = _stamp(manifest)
        kind, name = wanted["kind"], wanted["metadata"]["name"]
        if live and covers(live, wanted, equals_canonically):
            return False
        if live and APPLIED_HASH not in annotations_of(live) and not self.check_mode:
            take_over_fields(self.kube, kind, wanted["metadata"]["namespace"], name)
        before = live["metadata"] if live else {}
        after = {"resourceVersion": ""} if self.check_mode else self.kube.apply(wanted)["metadata"]
        if after["resourceVersion"] != before.get("resourceVersion"):
            self.changes.append(f"{kind}/{name} {'updated' if live else 'created'}")
        return bool(after.get("generation") != before.get("generation"))


def _stamp(manifest: Json) -> Json:
    """The hash shows when a field has been dropped from the manifest, which `covers` alone would miss."""
    annotations = annotations_of(manifest) | {APPLIED_HASH: content_hash(json.dumps(manifest, sort_keys=True))[:16]}
    return manifest | {"metadata": manifest["metadata"] | {"annotations": annotations}}
