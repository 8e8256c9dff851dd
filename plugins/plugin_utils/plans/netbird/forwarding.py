"""What a router does for its egresses: their rules, EndpointSlices and verdicts, computed whole and here alone."""

import json
from collections.abc import Iterable, Mapping
from itertools import islice
from operator import itemgetter
from typing import TypedDict

from ..changes import Change, apply, create, delete, patch, refresh_volumes
from ..names import CONFIG_HASH, ROSTER, Json, is_deleting
from ..observed import Pod
from ..outcome import Outcome, Report, done, silent, soonest, stalled, waiting
from . import haproxy
from .access import admits, not_admitted, selector_of
from .egress import Destination, read_verdict, write_verdict
from .haproxy import State
from .names import RouterNames, child_metadata, is_ready, member_key
from .plan import LOOK_AGAIN
from .rules import MOST_RULES, Entry, Wish, allocate, is_granted, read_entries, rules_of, write_entries
from .slices import EgressService, digest, slice_path, slices_of

ENTRIES = "egresses.json"
_QUIET_SECONDS = 5.0
_NUDGE_SECONDS, _LONGEST_NUDGE = 2.0, 60.0
_OVERDUE_SECONDS = 10
# These keep the roster within a ConfigMap's size.
_MOST_REFUSALS, _LONGEST_REFUSAL = 500, 250


class Member(TypedDict):
    namespace: str
    name: str
    uid: str
    generation: int
    created: str
    destination: Destination | None
    """Without one, it keeps its last good entry."""


class SeenForwarding(TypedDict):
    now: float
    members: list[Member]
    services: dict[str, EgressService]
    """By member, for those whose Service is their own."""
    namespace_labels: dict[str, dict[str, str]]
    pods: dict[str, Pod]
    slices: dict[str, str]
    """Digests, by namespace/name."""
    entries: str
    rules_digest: str
    roster_digest: str
    report_uid: str
    reports: dict[str, str]
    """By the pod's UID."""


class Forwarding(TypedDict):
    writes: list[Change]
    slices: dict[str, str]
    """Those that have to change, by member, as JSON."""
    verdicts: str
    """By member, as JSON. Empty if the roster is not to be touched."""
    roster_digest: str
    retry_in: float | None
    busy: bool
    """While egresses come and go, a healthy router puts off all else, and so spends no NetBird request on each."""


def forwarding_plan(router: Json, observed: str) -> Forwarding:
    seen: SeenForwarding | None = json.loads(observed)
    if seen and not is_deleting(router):
        return _keep_up(router, seen)
    # The slices belong to the egresses' Services, so no garbage collector removes them with the router.
    removals = _removals(seen["slices"]) if seen else []
    return Forwarding(writes=removals, slices={}, verdicts="", roster_digest="", retry_in=None, busy=False)


def _keep_up(router: Json, seen: SeenForwarding) -> Forwarding:
    names, now = RouterNames.of(router), seen["now"]
    oldest_first = sorted(seen["members"], key=itemgetter("created", "namespace", "name"))
    members = {member_key(member["namespace"], member["name"]): member for member in oldest_first}
    entries, outcomes = _grant(router, members, seen)
    files = haproxy.files(rule for entry in entries.values() for rule in rules_of(entry))
    rules = _config_map(router, names.forwarder, files | {ENTRIES: write_entries(entries)})

    ready = [pod for _, pod in sorted(seen["pods"].items()) if pod["ready"] and not pod["terminating"]]
    reports = {pod["uid"]: haproxy.read_report(seen["reports"].get(pod["uid"], "")) for pod in ready}
    behind, unwanted, slices = set(), set(seen["slices"]), {}
    for key, entry in entries.items():
        member, ids = members[key], [rule.id for rule in rules_of(entry)]
        states = {uid: {report.get(rule_id) for rule_id in ids} for uid, report in reports.items()}
        behind |= {uid for uid, found in states.items() if None in found}
        if not (service := seen["services"].get(key)):
            continue
        pods = _endpoints(ready, states, overdue=now - entry["since"] > _OVERDUE_SECONDS)
        wanted = slices_of(names, member["namespace"], member["name"], service, entry, pods)
        unwanted -= set(map(slice_path, wanted))
        if stale := [one for one in wanted if seen["slices"].get(slice_path(one)) != digest(one)]:
            slices[key] = json.dumps(stale)
        if outcome := _outcome(names, list(states.values())):
            outcomes.setdefault(key, outcome)

    verdicts = {key: write_verdict(members[key]["uid"], members[key]["generation"], outcomes[key]) for key in outcomes}
    new_rules = _unless_written(rules, seen["rules_digest"])
    refreshes = _refreshes(names, digest(rules), behind, seen)
    recent = bool(new_rules) or any(now - pod["config_time"] < _QUIET_SECONDS for pod in ready)
    return Forwarding(
        writes=new_rules + refreshes + _report_writes(router, seen) + _removals(unwanted),
        slices=slices,
        verdicts=json.dumps(verdicts),
        roster_digest=seen["roster_digest"],
        retry_in=_retry_in(entries, now) if behind else None,
        busy=recent and bool(ready) and is_ready(router),
    )


def roster_writes(router: Json, forwarding: Forwarding, refusals: Mapping[str, str]) -> list[Change]:
    """`refusals` says why the API server did not take a member's slices."""
    if not forwarding["verdicts"]:
        return []
    verdicts = json.loads(forwarding["verdicts"])
    for key in refusals.keys() & verdicts.keys():
        uid, generation, _ = read_verdict(verdicts[key])
        verdicts[key] = write_verdict(uid, generation, stalled(refusals[key][:_LONGEST_REFUSAL], reason="Failed"))
    roster = _config_map(router, RouterNames.of(router).roster, verdicts)
    roster["metadata"]["labels"] |= {ROSTER: "true"}
    return _unless_written(roster, forwarding["roster_digest"])


def with_forwarding(outcome: Outcome, forwarding: Forwarding, refusals: Mapping[str, str]) -> Outcome:
    """Come back as soon as either needs it."""
    pause = soonest(outcome["retry_in"], forwarding["retry_in"], LOOK_AGAIN if refusals else None)
    return outcome | {"retry_in": pause}


def put_off_report(forwarding: Forwarding) -> Report:
    return silent(with_forwarding(done("The rules are up to date.", _QUIET_SECONDS), forwarding, {}), "RulesUpdated")


def _grant(
    router: Json, members: Mapping[str, Member], seen: SeenForwarding
) -> tuple[dict[str, Entry], dict[str, Outcome]]:
    """The members' entries, and why some did not get what they ask for."""
    names, selector, before = RouterNames.of(router), selector_of(router), read_entries(seen["entries"])
    wishes: dict[str, Wish] = {}
    refusals: dict[str, Outcome] = {}
    for key, member in members.items():
        if not admits(selector, seen["namespace_labels"].get(member["namespace"], {})):
            refusals[key] = not_admitted(names, member["namespace"])
        elif member["destination"]:
            wishes[key] = Wish(uid=member["uid"], **member["destination"])
        elif key in before and before[key]["uid"] == member["uid"]:
            wishes[key] = before[key]
    entries = allocate(wishes, before, seen["now"])
    full = stalled(f"{names} is full, at {MOST_RULES} ports. Use another router.", reason="RouterFull")
    ungranted = {key: full for key, wish in wishes.items() if not is_granted(wish, entries.get(key))}
    return entries, dict(islice((ungranted | refusals).items(), _MOST_REFUSALS))


def _endpoints(ready: list[Pod], states: Mapping[str, set[State | None]], overdue: bool) -> list[Pod]:
    """A new rule is expected on all pods, so that the Service is programmed while they load it."""
    working = [pod for pod in ready if states[pod["uid"]] == {State.FORWARDING}]
    return working if working and overdue else ready


def _outcome(names: RouterNames, states: list[set[State | None]]) -> Outcome | None:
    if {State.FORWARDING} in states:
        return done(f"{names} forwards to the target.")
    if {State.FORBIDDEN} in states:
        message = "The target's name resolves to a loopback or link-local address, which is never dialled. Correct it."
        return stalled(message, reason="ForbiddenTarget")
    if {State.UNRESOLVED} in states:
        message = "The router cannot resolve the target's name. Check its spelling, and NetBird's DNS for the router."
        return waiting(message, reason="Unresolved")
    return None


def _config_map(router: Json, name: str, data: Mapping[str, str]) -> Json:
    manifest: Json = {"metadata": child_metadata(router), "data": data}
    manifest["metadata"] |= {"name": name, "annotations": {CONFIG_HASH: digest(manifest)}}
    return manifest


def _unless_written(config_map: Json, live_digest: str) -> list[Change]:
    namespace, name = config_map["metadata"]["namespace"], config_map["metadata"]["name"]
    return [] if digest(config_map) == live_digest else [apply("ConfigMap", namespace, name, config_map)]


def _report_writes(router: Json, seen: SeenForwarding) -> list[Change]:
    """The pods write this ConfigMap, each its own key. The router only creates it, and drops the keys of the dead."""
    names = RouterNames.of(router)
    target = ("ConfigMap", names.namespace, names.report)
    if not seen["report_uid"]:
        return [create(*target, {"metadata": child_metadata(router)})]
    dead = seen["reports"].keys() - {pod["uid"] for pod in seen["pods"].values()}
    return [patch(*target, seen["report_uid"], {"data": dict.fromkeys(sorted(dead))})] if dead else []


def _refreshes(names: RouterNames, wanted: str, behind: set[str], seen: SeenForwarding) -> list[Change]:
    """kubelet may refresh a volume before it has heard of the new content, so a pod that stays behind is told again."""
    return [
        refresh_volumes(names.namespace, name, pod["uid"], wanted, seen["now"])
        for name, pod in seen["pods"].items()
        if not pod["terminating"]
        and (
            pod["config_hash"] != wanted or (pod["uid"] in behind and seen["now"] - pod["config_time"] > _NUDGE_SECONDS)
        )
    ]


def _retry_in(entries: Mapping[str, Entry], now: float) -> float:
    """The longer a pod has been behind, the less often it is told."""
    age = now - max(entry["since"] for entry in entries.values())
    return min(max(age, _NUDGE_SECONDS), _LONGEST_NUDGE)


def _removals(slice_paths: Iterable[str]) -> list[Change]:
    return [delete("EndpointSlice", *path.split("/")) for path in sorted(slice_paths)]
