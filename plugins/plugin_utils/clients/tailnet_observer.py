"""Read what a Tailnet's outcome depends on."""

from ..plans.claimed import ClaimedKind
from ..plans.inputs import InvalidInputError
from ..plans.kinds import PROXY_KINDS
from ..plans.names import Json, is_deleting
from ..plans.settings import Settings
from ..plans.tailnet import ObservedTailnet
from .control import access_of, control
from .control_http import ControlCall
from .kube import Kube


def observe_tailnet(kube: Kube, settings: Settings, tailnet: Json, calls: list[ControlCall]) -> ObservedTailnet:
    if is_deleting(tailnet):
        return ObservedTailnet(problem="", users=_users(kube, tailnet["metadata"]["name"]))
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
        if not isinstance(kind, ClaimedKind)
        for parent in kube.items(name, "", {})
        if kind.tailnet(parent) == tailnet
    ]
