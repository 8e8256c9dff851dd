"""The plan for a Service or Ingress that is in a group, joins one or leaves one."""

from dataclasses import dataclass
from functools import cached_property

from ..changes import Change, delete
from ..claimed import ClaimedKind, Request
from ..drift import ensure_config_map, thaw
from ..egress import point_at
from ..inputs import InvalidInputError, quote
from ..lifecycle import has_proxy, prepare, take_down
from ..names import PROXY_GROUP, SERVICE_NAME, Json, created_at, is_deleting, shorten
from ..observed import Observed
from ..outcome import Notice, Outcome, done, failed, gone, refused, soonest, stalled, waiting
from ..plan import Plan, do_nothing
from .claims import claim_label
from .observed import GroupSummary, Membership
from .records import RECORD_FILE, Entry, Line, Record, dump, hostname_of, read_line, read_record, record_name
from .tailscale_service import REASON, Grant, give_up, obtain

_FIELD = f"annotation {PROXY_GROUP}"
_NEXT_STEP = 0.1
_RECHECK = 30.0
# A group that serves answers a new member well within this, so a status written sooner would last a moment.
_FIRST_STATUS = 30.0


def member_plan(kind: ClaimedKind, parent: Json, seen: Observed) -> Plan:
    member = _Member(kind, parent, seen)
    if not member.group:
        return member.leave()
    try:
        plan = member.join()
    except InvalidInputError as error:
        # Nothing announces that a name has come free at the control server.
        plan = do_nothing(refused(error) | {"retry_in": _RECHECK if error.reason == REASON else None})
    verdict = plan["verdict"]
    verdict["outcome"], verdict["findings"] = kind.explain(parent, verdict["outcome"], member.line)
    return plan


@dataclass(frozen=True)
class _Member:
    kind: ClaimedKind
    parent: Json
    seen: Observed

    @property
    def view(self) -> Membership:
        return self.seen["references"]["membership"]

    @property
    def namespace(self) -> str:
        return self.seen["settings"]["namespace"]

    @cached_property
    def group(self) -> str:
        return self.kind.wanted_group(self.parent, self.seen["settings"])

    @cached_property
    def record(self) -> Record | None:
        return read_record(thaw(self.view["record"]))

    @cached_property
    def line(self) -> Line | None:
        return read_line(self.view["line"])

    @property
    def entry(self) -> Entry | None:
        return self.record["entry"] if self.record else None

    def join(self) -> Plan:
        """What serves the member now stays until all is known to be in order."""
        group = self._require_group()
        request = self.kind.request(self.parent, self.seen, running=self.entry is not None)
        moving = has_proxy(self.seen) or (self.record and self.entry and self.record["group"] != self.group)
        if moving and not group["available"]:
            return do_nothing(waiting(f"The move waits until ProxyGroup {self.group} has a replica that serves."))
        plan = self._join_egress(request) if request.wish is None else self._join_ingress(request)
        verdict = plan["verdict"]
        verdict["notices"] += request.notices
        verdict["outcome"]["retry_in"] = soonest(verdict["outcome"]["retry_in"], request.recheck_in)
        is_new = self.seen["now"] < created_at(self.parent) + _FIRST_STATUS and not (moving or self._has_status())
        if verdict["outcome"]["result"] == "waiting" and is_new and group["available"] and not request.obstacle:
            verdict["unreported"] = "Joining"
            verdict["outcome"]["retry_in"] = soonest(verdict["outcome"]["retry_in"], _FIRST_STATUS)
        return plan

    def leave(self) -> Plan:
        parent, seen, record = self.parent, self.seen, thaw(self.view["record"])
        stays = not is_deleting(parent) and self.kind.asks_for_proxy(parent, seen["settings"])
        if stays:
            # Bad input for the proxy that is to take over leaves the member in its group.
            prepare(self.kind, parent, seen)
        if self.record and self.line:
            plan = do_nothing(waiting(f"ProxyGroup {self.record['group']} has not let go yet."))
            plan["config"] = self._write_record(self.record["group"], None)
            plan["verdict"]["unreported"] = "Leaving" if self.entry else ""
            plan["verdict"]["outcome"]["retry_in"] = 1.0 if self.line["unannounced"] else None
            return plan
        plan, former = do_nothing(waiting("The group has let go.", _NEXT_STEP)), self.view["names"]["former"]
        published = parent.get("status", {}).get("loadBalancer", {}).get("ingress", [])
        hostnames = {entry.get("hostname", "").partition(".")[0] for entry in published}
        if not is_deleting(parent) and any(name["hostname"] in hostnames for name in former):
            # Before the claim goes, which is how the address is known to be ours.
            plan["verdict"]["status"] = {"loadBalancer": {"ingress": None}}
        elif failure := give_up(plan, former, self.namespace):
            plan["verdict"]["outcome"] = failed(parent, failure, seen["now"])
        elif record:
            plan["removals"].append(delete("ConfigMap", self.namespace, record["metadata"]["name"]))
            if not stays and not has_proxy(seen):
                plan["verdict"]["outcome"] = gone()
        return plan

    def _require_group(self) -> GroupSummary:
        group, wanted = self.view["group"], self.kind.group_type(self.parent)
        if group is None:
            problem = f"there is no ProxyGroup {quote(self.group)}; create it or correct the name"
            raise InvalidInputError(_FIELD, problem)
        if group["type"] != wanted:
            problem = f"ProxyGroup {quote(self.group)} has the type {group['type']}; name one of the type {wanted}"
            raise InvalidInputError(_FIELD, problem)
        if group["problem"]:
            raise InvalidInputError(_FIELD, f"ProxyGroup {quote(self.group)} cannot be used: {group['problem']}")
        return group

    def _join_egress(self, request: Request) -> Plan:
        """A proxy of its own goes only once the Service leads to the group."""
        outcome, line = self._standing(request, request.entry), self.line
        switch = line and line["address"] and (outcome["result"] == "done" or not has_proxy(self.seen))
        patch = point_at(self.parent, line["address"]) if line and switch else None
        retires = has_proxy(self.seen) and switch and not patch
        plan = take_down(self.kind, self.parent, self.seen) if retires else do_nothing(outcome)
        plan["config"] += self._write_record(self.group, request.entry)
        plan["verdict"]["outcome"], plan["verdict"]["parent_patch"] = outcome, patch
        self._drop_former_names(plan)
        return plan

    def _join_ingress(self, request: Request) -> Plan:
        """A proxy of its own goes first, because its device has the name."""
        name, seen, entry = self.view["names"]["wanted"], self.seen, request.entry
        assert name and request.wish and entry["type"] != "egress"
        grant = obtain(name, request.wish, self.kind.owner(self.parent), self.namespace)
        if name["failure"]:
            if hostname_of(self.record) != name["hostname"] or not name["claim"]:
                return do_nothing(failed(self.parent, name["failure"], seen["now"]))
            grant = self._without_control(name["failure"])
        elif has_proxy(seen) or not grant.addresses:
            return self._make_room(grant)
        if entry["type"] == "forward":
            entry = entry | {"addresses": grant.addresses}
        plan = do_nothing(self._standing(request, entry))
        plan["config"] = self._write_record(self.group, entry) + grant.claim
        plan["services"], plan["verdict"]["notices"] = grant.services, grant.notices
        plan["verdict"]["status"] = self._address(entry)
        if name["failure"]:
            plan["verdict"]["outcome"]["retry_in"] = _RECHECK
        self._drop_former_names(plan)
        return plan

    def _make_room(self, grant: Grant) -> Plan:
        """The record comes first and goes last, because claims are looked for only if there is one."""
        if has_proxy(self.seen):
            plan = take_down(self.kind, self.parent, self.seen)
            if plan["verdict"]["outcome"]["result"] == "gone":
                plan["verdict"]["outcome"] = waiting("The proxy has made way for the group.", _NEXT_STEP)
        else:
            plan = do_nothing(waiting("The Tailscale Service is being created.", _NEXT_STEP))
            plan["services"] = grant.services
        plan["config"] = ([] if self.record else self._write_record(self.group, None)) + grant.claim + plan["config"]
        return plan

    def _without_control(self, failure: str) -> Grant:
        """Edits go on while the control server is down."""
        addresses = self.entry["addresses"] if self.entry and self.entry["type"] == "forward" else []
        return Grant([], addresses=addresses, notices=[Notice(reason="ProxyFailed", message=failure)])

    def _drop_former_names(self, plan: Plan) -> None:
        in_use = {hostname_of(self.record), hostname_of(self.line["record"] if self.line else None)}
        wanted = self.view["names"]["wanted"]
        # The same name on another tailnet is not in use.
        in_use -= {wanted["hostname"]} if wanted and self.record and self.record["group"] == self.group else set()
        unused = [name for name in self.view["names"]["former"] if name["hostname"] not in in_use]
        if give_up(plan, unused, self.namespace):
            plan["verdict"]["outcome"]["retry_in"] = soonest(plan["verdict"]["outcome"]["retry_in"], _RECHECK)

    def _standing(self, request: Request, entry: Entry) -> Outcome:
        line = self.line if self.line and self.line["record"]["group"] == self.group and self.entry == entry else None
        if line and line["problem"]:
            return stalled(f"ProxyGroup {self.group} cannot serve this: {line['problem']}.")
        if request.obstacle:
            return request.obstacle
        if line and line["record"]["entry"] == entry and line["serving"]:
            return done(f"{line['serving']} of {line['replicas']} replicas of ProxyGroup {self.group} serve it.")
        return waiting(f"No replica serves it yet. If this lasts, see: kubectl describe proxygroup {self.group}")

    def _address(self, entry: Entry) -> Json:
        """An address that has been published stays through an outage, so that DNS records built on it do."""
        line, published = self.line, self.parent.get("status", {}).get("loadBalancer", {}).get("ingress", [])
        if line and line["serving"] and line["record"]["entry"] == entry:
            entries = self.kind.group_address(self.parent, self.seen, line)
        else:
            hostname = entry["hostname"] if entry["type"] != "egress" else ""
            same = any(one.get("hostname", "").startswith(f"{hostname}.") for one in published)
            entries = published if same else []
        return {} if entries is None or entries == published else {"loadBalancer": {"ingress": entries or None}}

    def _has_status(self) -> bool:
        status = self.parent.get("status", {})
        return bool(status.get("conditions") or status.get("loadBalancer"))

    def _write_record(self, group: str, entry: Entry | None) -> list[Change]:
        metadata, owner, name = self.parent["metadata"], self.kind.owner(self.parent), self.view["names"]["wanted"]
        record = Record(
            kind=self.parent["kind"],
            namespace=metadata["namespace"],
            name=metadata["name"],
            created=metadata["creationTimestamp"],
            group=group,
            entry=entry,
            has_proxy=has_proxy(self.seen),
        )
        held = claim_label(name["hostname"], name["tailnet"]) if name and entry else None
        labels = {**owner.labels(), PROXY_GROUP: shorten(group), SERVICE_NAME: held}
        live = thaw(self.view["record"])
        return ensure_config_map(self.namespace, record_name(owner), live, labels, {RECORD_FILE: dump(record)})
