"""Read what a Service or Ingress has to do with groups."""

from ..plans.drift import freeze
from ..plans.groups.fleet import group_owner
from ..plans.groups.kind import AVAILABLE
from ..plans.groups.observed import GroupSummary, Membership
from ..plans.groups.records import read_record, roster_name
from ..plans.inputs import is_object_name
from ..plans.kinds import MEMBER_KINDS, PROXY_KINDS
from ..plans.names import SLICE_SERVICE, Json, is_deleting
from ..plans.outcome import holds
from ..plans.summaries import has_ready_endpoint
from .control import tailnet_settings
from .name_observer import read_names
from .survey import Survey


def read_membership(survey: Survey, stored: Json | None) -> None:
    """`stored` is its record. Adds nothing for a parent that neither asks for a group nor is still in one."""
    kube, parent, settings = survey.kube, survey.parent, survey.seen["settings"]
    kind = MEMBER_KINDS[parent["kind"]]
    asked = kind.wanted_group(parent, settings)
    if not (asked or stored):
        return
    record, group = read_record(stored), _living_group(survey, asked)
    summary = _summary(survey, group) if group else None
    usable = summary is not None and summary["type"] == "ingress" and not summary["problem"]
    hostname = kind.wanted_hostname(parent, settings) if usable else ""
    tailnet = PROXY_KINDS["ProxyGroup"].tailnet(group) if group else ""
    # A group that is gone without its finalizer has left a roster that nobody keeps.
    listed = record and (group if record["group"] == asked else _living_group(survey, record["group"]))
    roster = (
        kube.get("ConfigMap", survey.namespace, roster_name(group_owner(listed["metadata"]["name"])))
        if listed
        else None
    )
    survey.seen["references"]["membership"] = Membership(
        record=freeze(stored) if stored else None,
        group=summary,
        line=(roster or {}).get("data", {}).get(survey.owner.roster_key(), ""),
        names=read_names(survey, hostname, tailnet, may_hold=stored is not None),
        has_backend=bool(hostname) and parent["kind"] == "Service" and _has_backend(survey),
    )


def _living_group(survey: Survey, name: str) -> Json | None:
    group = survey.kube.get("ProxyGroup", "", name) if is_object_name(name) else None
    return group if group and not is_deleting(group) else None


def _summary(survey: Survey, group: Json) -> GroupSummary:
    group_type = group["spec"]["type"]
    settings, problem = tailnet_settings(survey.kube, survey.seen["settings"], PROXY_KINDS["ProxyGroup"].tailnet(group))
    if group_type == "ingress" and settings["control"] == "headscale":
        problem = problem or "Headscale has no Tailscale Services; remove the annotation"
    return GroupSummary(type=group_type, available=holds(group, AVAILABLE), problem=problem)


def _has_backend(survey: Survey) -> bool:
    metadata = survey.parent["metadata"]
    slices = survey.kube.items("EndpointSlice", metadata["namespace"], {SLICE_SERVICE: metadata["name"]})
    return any(map(has_ready_endpoint, slices))
