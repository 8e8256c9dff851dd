"""The plan for a parent, made from the parent and what was observed."""

from collections.abc import Mapping

from .claimed import flag
from .groups.group import group_plan
from .groups.member import member_plan
from .inputs import InvalidInputError
from .kinds import MEMBER_KINDS, PROXY_KINDS
from .lifecycle import keep_up, prepare, take_down
from .names import PAUSED, Json, is_deleting
from .observed import Observed
from .outcome import holding_finalizer, refused, waiting
from .plan import Plan, do_nothing
from .stuck_pods import explain_stuck_pods


def proxy_plan(parent: Json, seen: Observed, new_keys: Mapping[str, str] | None = None) -> Plan:
    """`new_keys` answers an earlier plan's `keys_wanted`, by the name of the Secret."""
    kind = PROXY_KINDS[parent["kind"]]
    try:
        if flag(parent, PAUSED):
            plan = do_nothing(waiting(f"Paused. Remove the annotation {PAUSED} to go on."))
            plan["verdict"]["unreported"] = "Paused"
        elif "group" in seen["references"]:
            plan = group_plan(parent, seen, new_keys or {})
        elif "membership" in seen["references"]:
            plan = member_plan(MEMBER_KINDS[parent["kind"]], parent, seen)
        elif is_deleting(parent) or not kind.asks_for_proxy(parent, seen["settings"]):
            plan = take_down(kind, parent, seen)
        else:
            plan = keep_up(kind, parent, seen, *prepare(kind, parent, seen), new_keys or {})
        explain_stuck_pods(plan, seen)
    except InvalidInputError as error:
        plan = do_nothing(refused(error))
    plan["tailnet"] = kind.tailnet(parent)
    plan["verdict"]["outcome"] = holding_finalizer(parent, plan["verdict"]["outcome"])
    return plan
