"""The waker's process: one thread for each feed, and one that writes."""

import logging
import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from typing import TYPE_CHECKING, NoReturn

from plugins.plugin_utils.clients.environment import load_settings
from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import Kube, kube
from plugins.plugin_utils.clients.writer import Writer
from plugins.plugin_utils.plans.adoption import swapped_finalizers
from plugins.plugin_utils.plans.changes import patch_unchanged
from plugins.plugin_utils.plans.groups.helm_group import helm_group_writes
from plugins.plugin_utils.plans.kinds import MEMBER_KINDS
from plugins.plugin_utils.plans.names import AUTH_PROXY_ACCOUNT, CLAIMED, MANAGED, Json, Key, selector
from plugins.plugin_utils.plans.networks import Networks, parse_networks
from plugins.plugin_utils.plans.settings import Settings

from . import predecessor
from .agenda import Agenda, Errand
from .children import CHILD_KINDS
from .claims import claim_patch, wake_patch
from .feed import Feed
from .lease import LEASE, is_ours
from .needs import ADMISSION, MONITOR_CRD, PARENT_KINDS, corefile
from .rounds import Rounds
from .tracker import Tracker

if TYPE_CHECKING:
    from .netbird.tracker import NetBirdTracker

_RESYNC_SECONDS = 6 * 3600
_RESYNC_PAUSE = 0.5
_RETRY_SECONDS = 5.0

log = logging.getLogger(__name__)


class Waker:
    def __init__(
        self, client: Kube, settings: Settings, networks: Networks, deleted: Callable[[str, str, str], None]
    ) -> None:
        self._kube = client
        self._settings = settings
        self._agenda = Agenda()
        self._tracker = Tracker(settings, self._agenda, deleted)
        self._trackers: list[Tracker | NetBirdTracker] = [self._tracker]
        self._networks = networks
        self._deleted = deleted
        self._lock = threading.Lock()
        self._leading = threading.Event()

    def run(self, synced: Callable[[], None]) -> NoReturn:
        if self._networks.tailscale:
            predecessor.wait_for_its_end(self._kube, self._settings["namespace"])
        lease = self._feed(
            "Lease", self._settings["namespace"], self._notice_lease, fieldSelector=f"metadata.name={LEASE}"
        )
        netbird = self._netbird_feeds() if self._networks.netbird else []
        feeds = [*(self._tailscale_feeds() if self._networks.tailscale else []), *netbird, lease]
        jobs: list[Callable[[], NoReturn]] = [self._write, self._resync, *(feed.follow for feed in feeds)]
        if self._networks.tailscale:
            rounds = Rounds(self._kube, self._settings, self._tracker, self._lock, self._leading)
            jobs += [rounds.poll, rounds.give_turns]
        pool = ThreadPoolExecutor(len(jobs))

        def load(feed: Feed) -> None:
            # One of NetBird's namespaces may be gone, and our rights with it. The others must still be served.
            feed.load(insist=not (feed in netbird and feed.namespace))

        # Side by side, since each list may wait 100 ms. Whether an object needs claiming depends on the children.
        for claimable in (False, True):
            list(pool.map(load, [feed for feed in feeds if (feed.kind in MEMBER_KINDS) == claimable]))
        for tracker in self._trackers:
            tracker.loaded = True
        if self._networks.tailscale and (group := self._settings["api_proxy_group"]):
            self._agenda.add(Errand("provide", Key("ProxyGroup", "", group)), 0)
        synced()
        ended, _ = wait([pool.submit(job) for job in jobs], return_when=FIRST_COMPLETED)
        raise RuntimeError("a thread of the waker ended") from ended.pop().exception()

    def _feed(self, kind: str, scope: str, notice: Callable[[Key, Json | None], bool], **selectors: str) -> Feed:
        def notice_in_turn(key: Key, resource: Json | None) -> bool:
            with self._lock:
                return notice(key, resource)

        return Feed(self._kube, kind, scope, selectors, notice_in_turn)

    def _netbird_feeds(self) -> list[Feed]:
        # Imported here, so that an operator without NetBird never loads them.
        from plugins.plugin_utils.clients.netbird import load_netbird_settings

        from .netbird.tracker import NetBirdTracker, sources

        tracker = NetBirdTracker(self._agenda, self._deleted)
        self._trackers.append(tracker)
        return [
            self._feed(kind, scope, tracker.notice, labelSelector=labels)
            for kind, scope, labels in sources(load_netbird_settings()["namespaces"])
        ]

    def _tailscale_feeds(self) -> list[Feed]:
        namespace, tracker, feed = self._settings["namespace"], self._tracker, self._feed

        def one(key: Key, notice: Callable[[Key, Json | None], bool]) -> Feed:
            return feed(key.kind, key.namespace, notice, fieldSelector=f"metadata.name={key.name}")

        notices = {"Service": tracker.notice_service, "ProxyGroup": tracker.notice_group}
        return [
            *(feed(kind, namespace, tracker.notice_child, labelSelector=f"{MANAGED}=true") for kind in CHILD_KINDS),
            # Helm's records are large, and hold no credentials of ours.
            feed("Secret", namespace, tracker.notice_secret, fieldSelector="type!=helm.sh/release.v1"),
            *(one(key, tracker.notice_reference) for key in (MONITOR_CRD, corefile(self._settings)) if key),
            one(Key("ServiceAccount", namespace, AUTH_PROXY_ACCOUNT), tracker.notice_reference),
            feed("Pod", namespace, predecessor.notice, labelSelector=selector(predecessor.LABELS)),
            one(ADMISSION, tracker.notice_admission),
            # Kubernetes copies a Service's labels to its EndpointSlices.
            feed("EndpointSlice", "", tracker.notice_endpoints, labelSelector=f"{CLAIMED}=true"),
            *(feed(kind, "", notices.get(kind, tracker.notice_parent)) for kind in PARENT_KINDS),
        ]

    def _notice_lease(self, key: Key, lease: Json | None) -> bool:
        if not is_ours(lease):
            self._leading.clear()
        elif not self._leading.is_set():
            # An SDK that has just won runs everything, so what a standby gathered is of no use.
            self._agenda.cancel_wakes()
            self._leading.set()
        return True

    def _write(self) -> NoReturn:
        while True:
            self._leading.wait()
            errand = self._agenda.take()
            if not self._leading.is_set():
                self._agenda.add(errand, 0)
                continue
            try:
                self._carry_out(errand)
            except CallError as error:
                collided = error.failure["cause"] == "conflict"
                if not collided:
                    log.warning("Cannot %s %s: %s", errand.action, "/".join(filter(None, errand.key)), error)
                self._agenda.add(errand, 0 if collided else _RETRY_SECONDS)

    def _carry_out(self, errand: Errand) -> None:
        parent = self._kube.get(*errand.key)
        if errand.action == "provide":
            for change in helm_group_writes(errand.key.name, parent, self._settings):
                Writer(self._kube, check_mode=False, changes=[]).write(change)
            return
        if parent is None:
            return
        if errand.action == "wake":
            body = wake_patch(parent)
        elif errand.action == "adopt":
            finalizers = swapped_finalizers(parent)
            body = None if finalizers is None else {"metadata": {"finalizers": finalizers}}
        else:
            with self._lock:
                has_children = self._tracker.has_children(parent)
            body = claim_patch(parent, self._settings, has_children)
        if body:
            self._kube.patch(*errand.key, patch_unchanged(parent, body)["body"])

    def _resync(self) -> NoReturn:
        """The safety net: whatever was missed is put right within this interval."""
        while True:
            with self._lock:
                orphans = self._tracker.orphans()
            for owner in orphans:
                labels = selector(owner.selector())
                log.warning("Children with the labels %s have no parent. They are kept in case it returns.", labels)
            time.sleep(_RESYNC_SECONDS)
            with self._lock:
                for tracker in self._trackers:
                    tracker.wake_all(_RESYNC_PAUSE)


def run(synced: Callable[[], None], deleted: Callable[[str, str, str], None]) -> NoReturn:
    """Call `synced` once the SDK may start, and `deleted` with each parent that is deleted or released."""
    Waker(kube(), load_settings(), parse_networks(os.environ), deleted).run(synced)
