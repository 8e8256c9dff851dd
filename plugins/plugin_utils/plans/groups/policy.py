"""ProxyGroupPolicies. All of them become one admission policy, which the chart binds."""

import json
from collections import defaultdict
from typing import TypedDict

from ..changes import Change, delete
from ..drift import Frozen, ensure, thaw
from ..egress import TARGET_ANNOTATIONS
from ..inputs import InvalidInputError, is_object_name, quote, tidy_name
from ..names import PROXY_GROUP, Json, is_deleting
from ..outcome import Outcome, Wording, done, gone, refused

WORDING = Wording(
    "ProxyGroupPolicyReady",
    {"done": "PolicyEnforced", "stalled": "PolicyInvalid", "failed": "PolicyFailed"},
)
ADMISSION_POLICY = "meshwright-proxy-groups"
MAX_GROUPS = 100
_KIND = "ValidatingAdmissionPolicy"
_DIRECTIONS = ("ingress", "egress")
# CEL takes an expression of up to 100,000 characters. One namespace's lists take at most 52,000.
_PART_LENGTH = 40_000


class Policy(TypedDict):
    namespace: str
    spec: Json


class ObservedPolicies(TypedDict):
    policies: list[Policy]
    """Without those that are being deleted."""
    admission_policy: Frozen | None


class PolicyPlan(TypedDict):
    writes: list[Change]
    outcome: Outcome


def policy_plan(policy: Json, seen: ObservedPolicies) -> PolicyPlan:
    allowed, live = _allowed(seen["policies"]), thaw(seen["admission_policy"])
    if allowed:
        writes = ensure(_KIND, "", ADMISSION_POLICY, live, {"spec": _admission_spec(allowed)})
    else:
        writes = [delete(_KIND, "", ADMISSION_POLICY, live["metadata"]["uid"])] if live else []
    if is_deleting(policy):
        return PolicyPlan(writes=writes, outcome=gone())
    try:
        _check(policy, allowed)
    except InvalidInputError as error:
        return PolicyPlan(writes=writes, outcome=refused(error))
    return PolicyPlan(writes=writes, outcome=done("Admission refuses the groups that no policy here lists."))


def _allowed(policies: list[Policy]) -> dict[str, list[str]]:
    """By namespace and direction. What is wrong in a policy allows nothing."""
    groups: defaultdict[str, set[str]] = defaultdict(set)
    for policy in policies:
        for direction in _DIRECTIONS:
            names = map(tidy_name, policy["spec"].get(direction, []))
            groups[f"{policy['namespace']}/{direction}"].update(filter(is_object_name, names))
    return {key: sorted(names)[:MAX_GROUPS] for key, names in sorted(groups.items())}


def _check(policy: Json, allowed: dict[str, list[str]]) -> None:
    for direction in _DIRECTIONS:
        for name in policy["spec"].get(direction, []):
            if not is_object_name(tidy_name(name)):
                raise InvalidInputError(f"spec.{direction}", f"{quote(name)} is not a ProxyGroup's name; list each one")
            if tidy_name(name) not in allowed.get(f"{policy['metadata']['namespace']}/{direction}", [tidy_name(name)]):
                problem = f"{quote(name)} is past the limit of {MAX_GROUPS} groups for a namespace; list fewer"
                raise InvalidInputError(f"spec.{direction}", problem)


def _request(source: str) -> str:
    """The direction and the group that an object asks for, read as the operator reads them."""
    annotation = f"{source}.metadata.?annotations[?{{}}].orValue('').trim()"
    targets = " || ".join(f"{annotation.format(json.dumps(key))} != ''" for key in TARGET_ANNOTATIONS)
    direction = f"request.kind.kind == 'Service' && ({targets}) ? 'egress' : 'ingress'"
    return f"[{direction}, {annotation.format(json.dumps(PROXY_GROUP))}.lowerAscii()]"


def _admission_spec(allowed: dict[str, list[str]]) -> Json:
    parts: list[dict[str, list[str]]] = [{}]
    length = 0
    for key, names in allowed.items():
        if length > _PART_LENGTH:
            parts, length = [*parts, {}], 0
        parts[-1][key] = names
        length += len(json.dumps([key, names]))
    lookups = [f"variables.part{index}[?variables.key]" for index in range(len(parts))]
    variables = {
        "asked": _request("object"),
        "key": "request.namespace + '/' + variables.asked[0]",
        **{f"part{index}": json.dumps(part) for index, part in enumerate(parts)},
        # A namespace with no policy may use any group.
        "allowed": lookups[0] + "".join(f".or({lookup})" for lookup in lookups[1:]) + ".orValue([variables.asked[1]])",
    }
    rule = {"apiVersions": ["v1"], "operations": ["CREATE", "UPDATE"]}
    return {
        "failurePolicy": "Fail",
        "matchConstraints": {
            # A write to the status can change annotations too.
            "resourceRules": [
                rule | {"apiGroups": [""], "resources": ["services", "services/status"]},
                rule | {"apiGroups": ["networking.k8s.io"], "resources": ["ingresses", "ingresses/status"]},
            ]
        },
        "matchConditions": [
            {"name": "names-a-group", "expression": f"{_request('object')}[1] != ''"},
            # What was admitted earlier can still be edited, and its finalizer removed.
            {"name": "anew", "expression": f"oldObject == null || {_request('oldObject')} != {_request('object')}"},
        ],
        "variables": [{"name": name, "expression": expression} for name, expression in variables.items()],
        "validations": [
            {
                "expression": "variables.asked[1] in variables.allowed",
                "messageExpression": "'no ProxyGroupPolicy in namespace ' + request.namespace + ' allows ProxyGroup ' "
                "+ variables.asked[1] + ' for ' + variables.asked[0]",
                "reason": "Forbidden",
            }
        ],
    }
