"""Read who has the names of a parent's Tailscale Services, in the cluster and at the control server."""

from collections.abc import Iterator

from ..plans.claimed import may_be_set
from ..plans.drift import freeze
from ..plans.groups.claims import claim_label, claim_name, claimed_hostname, read_claim
from ..plans.groups.observed import ServiceName, ServiceNames
from ..plans.groups.records import read_record, record_name
from ..plans.kinds import MEMBER_KINDS, PROXY_KINDS
from ..plans.names import ABANDON, PARENT_NAME, PARENT_NAMESPACE, PARENT_TYPE, SERVICE_NAME, Json, labels_of
from ..plans.summaries import read_state
from .control import service_control
from .errors import CallError
from .survey import Survey

_KIND_NAMES = {kind.parent_type: name for name, kind in PROXY_KINDS.items()}


def read_names(survey: Survey, hostname: str, tailnet: str, *, may_hold: bool) -> ServiceNames:
    """`hostname` is the wanted one, if any."""
    kube, namespace = survey.kube, survey.namespace
    wanted = claim_name(hostname, tailnet) if hostname else ""
    held = kube.cached_names("ConfigMap", namespace, survey.labels) if may_hold else []
    claims = [kube.get("ConfigMap", namespace, name) for name in held if claimed_hostname(name) and name != wanted]
    return ServiceNames(
        wanted=_wanted(survey, hostname, tailnet) if hostname else None,
        former=[_former(survey, claim) for claim in claims if claim and _is_ours(survey, claim)],
    )


def _wanted(survey: Survey, hostname: str, tailnet: str) -> ServiceName:
    claim = survey.kube.get("ConfigMap", survey.namespace, claim_name(hostname, tailnet))
    if claim and PARENT_NAME in labels_of(claim):
        holder = "" if _is_ours(survey, claim) else describe_owner(claim)
    else:
        holder = next(_rivals(survey, hostname, tailnet), "")
    return _name(survey, hostname, tailnet, claim, holder)


def _former(survey: Survey, claim: Json) -> ServiceName:
    hostname, tailnet, _ = read_claim(claim)
    labels = survey.labels | {SERVICE_NAME: claim_label(hostname, tailnet)}
    certificates = survey.kube.cached_names("Secret", survey.namespace, labels)
    name = _name(survey, hostname, tailnet, claim, "") | {"certificates": certificates}
    return name | {"failure": ""} if may_be_set(survey.parent, ABANDON) else name


def _name(survey: Survey, hostname: str, tailnet: str, claim: Json | None, holder: str) -> ServiceName:
    service, failure, settings = None, "", survey.seen["settings"]
    if not holder:
        try:
            service = service_control(survey.kube, settings, tailnet, survey.calls).service(f"svc:{hostname}")
        except CallError as error:
            failure = str(error)
    return ServiceName(
        hostname=hostname,
        tailnet=tailnet,
        operator_id=(claim and read_claim(claim).operator_id) or _operator_id(survey),
        claim=freeze(claim) if claim else None,
        holder=holder,
        service=service,
        failure=failure,
        certificates=[],
    )


def _operator_id(survey: Survey) -> str:
    """That of Tailscale's operator if it ran here, so that its Services stay ours. Else one for the cluster."""
    secret = survey.kube.get("Secret", survey.namespace, "operator")
    if secret and (device := read_state(secret)["device"]):
        return device["id"]
    return f"meshwright-{(survey.kube.get('Namespace', '', 'kube-system') or {})['metadata']['uid']}"


def _rivals(survey: Survey, hostname: str, tailnet: str) -> Iterator[str]:
    """For a name with no claim: a member that has lost its claim, or an older one that has yet to make it."""
    kube, namespace, own = survey.kube, survey.namespace, record_name(survey.owner)
    for name in kube.cached_names("ConfigMap", namespace, {SERVICE_NAME: claim_label(hostname, tailnet)}):
        if name == own:
            return
        if (record := kube.get("ConfigMap", namespace, name)) and read_record(record):
            yield describe_owner(record)
    created = survey.parent["metadata"]["creationTimestamp"]
    for name, kind in MEMBER_KINDS.items():
        for metadata in kube.cached(name, "", {SERVICE_NAME: hostname}):
            older = metadata["creationTimestamp"] < created and kube.get(name, metadata["namespace"], metadata["name"])
            if older and kind.wanted_hostname(older, survey.seen["settings"]) == hostname:
                yield f"{name} {metadata['namespace']}/{metadata['name']}"


def _is_ours(survey: Survey, child: Json) -> bool:
    return survey.labels.items() <= labels_of(child).items()


def describe_owner(child: Json) -> str:
    labels = labels_of(child)
    name = "/".join(filter(None, (labels.get(PARENT_NAMESPACE), labels.get(PARENT_NAME))))
    return f"{_KIND_NAMES.get(labels.get(PARENT_TYPE, ''), 'Another resource,')} {name}"
