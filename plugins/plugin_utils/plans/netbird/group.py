"""A Group, and references to groups.

NetBird's groups have no field that could mark one as ours. So a group is created under a name that nobody else would
choose, and renamed once its ID is in the status: a crash leaves no duplicate, and nobody's group is ever adopted.
"""

from collections.abc import Iterable
from typing import TypedDict

from ..inputs import quote
from ..names import Json, is_deleting
from ..outcome import Outcome, done, gone, stalled, waiting
from .names import marker_name, status_of
from .plan import DEPENDENCY, DRIFT_CHECK, LOOK_AGAIN, NAME_TAKEN, NEXT_STEP, Plan, Seen, create, plan, remove, update

GROUPS = ["groups"]


class SeenGroup(Seen):
    remote: Json | None
    name_taken: bool


class GroupIds(TypedDict):
    ids: list[str]
    missing: list[Json]
    """The references that lead to no group."""


def group_plan(group: Json, seen: SeenGroup) -> Plan:
    remote, name = seen["remote"], group["spec"]["name"]
    if is_deleting(group):
        return plan(gone(), remove("group", GROUPS, remote))
    status = {"groupID": remote["id"] if remote else None}
    if seen["name_taken"]:
        message = f"Another group has the name {quote(name)}. Refer to that one by name, or change spec.name."
        return plan(stalled(message, LOOK_AGAIN, NAME_TAKEN), status=status)
    creating = waiting("The group is being created.", NEXT_STEP)
    if remote is None:
        return plan(creating, [create("group", GROUPS, {"name": marker_name(group)}, "groupID")])
    if remote["id"] != status_of(group, "groupID"):
        return plan(creating, status=status)
    # An update empties the lists that it leaves out.
    members = {"peers": [peer["id"] for peer in remote.get("peers") or []], "resources": remote.get("resources") or []}
    renaming = [] if remote["name"] == name else [update("group", GROUPS, remote, {"name": name} | members)]
    return plan(done(f"The group {quote(name)} exists in NetBird.", DRIFT_CHECK), renaming, status)


def is_outranked(group: Json, groups: Iterable[Json]) -> bool:
    """NetBird lets two renames to one name both succeed, so of the Groups that want a name only the oldest may try."""
    rivals = [other for other in groups if other["spec"]["name"] == group["spec"]["name"] and not is_deleting(other)]
    return any(_age(rival) < _age(group) for rival in rivals)


def _age(group: Json) -> tuple[str, str]:
    return group["metadata"]["creationTimestamp"], group["metadata"]["uid"]


def missing_group(field: str, groups: GroupIds) -> Outcome | None:
    if not groups["missing"]:
        return None
    reference = groups["missing"][0]
    if "localRef" in reference:
        name = quote(reference["localRef"].get("name", ""))
        return waiting(f"{field}: Group {name} is missing from this namespace, or is not in NetBird yet.")
    wanted = f"with the ID {quote(reference['id'])}" if "id" in reference else f"named {quote(reference['name'])}"
    return stalled(f"{field}: NetBird has no group {wanted}. Create it, or correct this.", LOOK_AGAIN, DEPENDENCY)
