"""A parent's devices at the control server: replace those that are gone, and take back the names of lost ones.

Only the control server's answer about one device ends an identity, and only with the waker's leave, which is rationed.
"""

import re
from dataclasses import dataclass, field

from .changes import Change, annotate, delete, patch
from .intent import Intent
from .names import DEVICE_CHECK, MAY_REPLACE, REPLACED, replica_name
from .observed import Device, Login, Observed, Pod, State, identity_mark
from .outcome import Notice, Outcome, soonest, waiting

_NEXT_STEP, _RECHECK = 0.1, 2.0
# How long the control server may take to notice that a lost device's pod has stopped.
_OFFLINE_WITHIN = 60.0


@dataclass
class Healing:
    held: set[int] = field(default_factory=set)
    """The replicas that get neither a key nor a Secret yet."""
    devices_to_delete: list[Device] = field(default_factory=list)
    writes: list[Change] = field(default_factory=list)
    """To follow the deletions."""
    obstacles: list[Outcome] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    recheck_in: float | None = None


def heal(intent: Intent, seen: Observed) -> Healing:
    healing = Healing()
    for ordinal, hostname in enumerate(intent.hostnames):
        replica, name = seen["replicas"][ordinal], replica_name(seen["name"], ordinal)
        state, pod = replica["state"], replica["pod"]
        if state and state["stale_keys"]:
            # The last pod wrote its profile back before it stopped.
            healing.writes += _start_over(seen, name, state, pod, state["notes"][REPLACED])
        elif state and state["device"]:
            _check(healing, seen, name, state, state["device"], pod)
            healing.notices += _clash(name, hostname, state)
        elif lost := seen["ledger"].get(str(ordinal)):
            _take_name_back(healing, seen, ordinal, lost, pod)
    return healing


def _check(healing: Healing, seen: Observed, name: str, state: State, device: Device, pod: Pod | None) -> None:
    namespace, interval = seen["settings"]["namespace"], seen["settings"]["poll_seconds"]
    note = state["notes"].get(DEVICE_CHECK, "")
    if device["id"] not in seen["logins"]:
        if note or state["login_failed"]:
            healing.recheck_in = soonest(healing.recheck_in, interval)
    elif (login := seen["logins"][device["id"]]) and not login["expired"]:
        healing.writes += [annotate("Secret", namespace, name, state["uid"], {DEVICE_CHECK: None})] if note else []
        if state["login_failed"] and pod and not pod["terminating"]:
            _retry_login(healing, seen, name, state, pod)
    else:
        fate = "has expired" if login else "is gone from the control server"
        healing.obstacles.append(waiting(f"The device of pod {name} {fate}. It is being replaced.", interval))
        if note == f"{device['id']} {MAY_REPLACE}":
            healing.devices_to_delete += [device] if login else []
            healing.writes += _start_over(seen, name, state, pod, identity_mark(device))


def _retry_login(healing: Healing, seen: Observed, name: str, state: State, pod: Pod) -> None:
    """A pod that has booted during an outage would wait ten minutes for a key that it does not need."""
    namespace, wait = seen["settings"]["namespace"], pod["created"] + seen["settings"]["poll_seconds"] - seen["now"]
    if not pod["ready"] and wait > 0:
        healing.recheck_in = soonest(healing.recheck_in, max(wait, _NEXT_STEP))
        return
    healing.writes.append(patch("Secret", namespace, name, state["uid"], {"data": {"reissue_authkey": None}}))
    healing.writes += [] if pod["ready"] else [delete("Pod", namespace, name, pod["uid"], grace=1)]


def _start_over(seen: Observed, name: str, state: State, pod: Pod | None, mark: str) -> list[Change]:
    """Certificates stay. The next run finds a replica with no identity, and gives it a key."""
    namespace = seen["settings"]["namespace"]
    body = {
        "metadata": {"annotations": {REPLACED: mark, DEVICE_CHECK: None}},
        "data": dict.fromkeys(state["identity_keys"]),
    }
    restart = [delete("Pod", namespace, name, pod["uid"], grace=1)] if pod else []
    return [patch("Secret", namespace, name, state["uid"], body), *restart]


def _take_name_back(healing: Healing, seen: Observed, ordinal: int, lost: Device, pod: Pod | None) -> None:
    """The ledger proves that the device was ours. One that is online may have been moved, and is left alone."""
    state = seen["replicas"][ordinal]["state"]
    if state and state["auth_key"] and not state["login_failed"]:
        return
    login: Login | None = seen["logins"].get(lost["id"])
    if lost["id"] not in seen["logins"]:
        obstacle = waiting(f"The earlier device {lost['id']} must be looked up first. {seen['control_problem']}", 10.0)
    elif login and not login["connected"]:
        healing.devices_to_delete.append(lost)
        obstacle = waiting(f"The earlier device {lost['id']} is giving its name back.", _NEXT_STEP)
    elif login and _may_be_its_pod(pod, seen["now"]):
        obstacle = waiting(f"The earlier device {lost['id']} must go offline, to give its name back.", _RECHECK)
    else:
        return
    healing.held.add(ordinal)
    healing.obstacles.append(obstacle)


def _may_be_its_pod(pod: Pod | None, now: float) -> bool:
    return not pod or pod["ready"] or pod["terminating"] or now < pod["created"] + _OFFLINE_WITHIN


def _clash(pod: str, hostname: str, state: State) -> list[Notice]:
    given = state["device"]["name"].partition(".")[0] if state["device"] else ""
    if not re.fullmatch(rf"{hostname}-[0-9]+", given):
        return []
    message = (
        f"Pod {pod} is called {given} on the tailnet, because another device has the name {hostname}. "
        "Remove that one and rename this one at the control server, or choose another hostname."
    )
    return [Notice(reason="HostnameTaken", message=message)]
