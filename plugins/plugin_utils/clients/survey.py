"""An observation of one parent, while it is being made."""

from dataclasses import dataclass

from ..plans.kinds import PROXY_KINDS
from ..plans.names import Json, Owner
from ..plans.observed import Observed
from .control_http import ControlCall
from .kube import Kube


@dataclass(frozen=True)
class Survey:
    kube: Kube
    parent: Json
    seen: Observed
    """Readers add to its `references` and `extras`."""
    calls: list[ControlCall]

    @property
    def namespace(self) -> str:
        return self.seen["settings"]["namespace"]

    @property
    def owner(self) -> Owner:
        return PROXY_KINDS[self.parent["kind"]].owner(self.parent)

    @property
    def labels(self) -> dict[str, str]:
        return self.owner.selector()
