"""Read what a Tailnet's outcome depends on."""

from ..plans.groups.claims import claimed_hostname, read_claim
from ..plans.inputs import InvalidInputError
from ..plans.kinds import MEMBER_KINDS, PROXY_KINDS
from ..plans.names import MANAGED, Json, is_deleting
from ..plans.settings import Settings
from ..plans.tailnet import ObservedTailnet
from .control import access_of, control
from .control_http import ControlCall
from .kube import Kube
from .name_observer import describe_owner


def observe_tailnet(kube: Kube, settings: Settings, tailnet: Json, calls: list[ControlCall]) -> ObservedTailnet:
    if is_deleting(tailnet):
        name = tailnet["metadata"]["name"]
        return ObservedTailnet(
            problem="", users=list(dict.fromkeys(_users(kube, name) + _name_holders(kube, settings, name)))
        )
    try:
        access = access_of(kube, settings, tailnet)
    except InvalidInputError as error:
        return ObservedTailnet(problem=str(error), users=[])
    control(kube, settings, access, calls).check()
    return ObservedTailnet(problem="", users=[])


def _users(kube: Kube, tailnet: str) -> list[str]:
    return [
        f"{name} {parent['metadata']['name']}"
        for name, kind in PROXY_KINDS.items()
        if name not in MEMBER_KINDS
        for parent in kube.items(name, "", {})
        if kind.tailnet(parent) == tailnet
    ]


def _name_holders(kube: Kube, settings: Settings, tailnet: str) -> list[str]:
    """A member outlives its group, and needs the credentials to give up its Tailscale Service."""
    config_maps = kube.items("ConfigMap", settings["namespace"], {MANAGED: "true"})
    claims = [one for one in config_maps if claimed_hostname(one["metadata"]["name"])]
    return [describe_owner(claim) for claim in claims if read_claim(claim).tailnet == tailnet]
