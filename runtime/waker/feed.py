"""Follow one kind of object: list, then watch, and list again when the watch expires."""

import logging
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import NoReturn

from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import Kube
from plugins.plugin_utils.plans.names import Json, Key

_RETRY_SECONDS = 2

log = logging.getLogger(__name__)


@dataclass
class Feed:
    kube: Kube
    kind: str
    namespace: str
    selectors: Mapping[str, str]
    notice: Callable[[Key, Json | None], bool]
    """Takes an object, or None for one that is gone. Returns whether it wants to hear of that object's end."""

    _followed: set[Key] = field(default_factory=set)
    _version: str = ""

    def load(self, *, insist: bool = True) -> None:
        """List until it works, or else just once."""
        while not self._version:
            self._attempt(self._list, pause=_RETRY_SECONDS if insist else 0)
            if not insist:
                return

    def follow(self) -> NoReturn:
        while True:
            self.load()
            self._attempt(self._watch)

    def _attempt(self, step: Callable[[], None], pause: float = _RETRY_SECONDS) -> None:
        try:
            step()
        except CallError as error:
            log.warning("Cannot follow %s: %s", self.kind, error)
            if error.status == 410:
                self._version = ""
            time.sleep(pause)

    def _list(self) -> None:
        vanished, version = set(self._followed), ""
        for page in self.kube.pages(self.kind, self.namespace, self.selectors):
            version = page["metadata"]["resourceVersion"]
            for item in page["items"]:
                vanished.discard(self._deliver(item, exists=True))
        for key in vanished:
            self._followed.discard(key)
            self.notice(key, None)
        self._version = version

    def _watch(self) -> None:
        for event in self.kube.watch(self.kind, self.namespace, {**self.selectors, "resourceVersion": self._version}):
            if event["type"] == "ERROR":
                self._version = ""
                return
            if event["type"] != "BOOKMARK":
                self._deliver(event["object"], exists=event["type"] != "DELETED")
            self._version = event["object"]["metadata"]["resourceVersion"]

    def _deliver(self, resource: Json, *, exists: bool) -> Key:
        key = Key(self.kind, resource["metadata"].get("namespace", ""), resource["metadata"]["name"])
        # The items of a list do not name their kind.
        resource["kind"] = self.kind
        if self.notice(key, resource if exists else None) and exists:
            self._followed.add(key)
        else:
            self._followed.discard(key)
        return key
