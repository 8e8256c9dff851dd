"""The group that serves the Helm value apiServerProxyConfig.mode. Helm cannot install it together with its CRD."""

from ..changes import Change, create, delete, patch
from ..drift import covers
from ..names import Json, is_deleting, labels_of
from ..settings import Settings
from .fleet import API_SERVER

_FROM_HELM = "meshwright.io/from-helm-values"


def is_from_helm(group: Json) -> bool:
    return _FROM_HELM in labels_of(group)


def helm_group_writes(name: str, live: Json | None, settings: Settings) -> list[Change]:
    """What the group of that name needs. Its other fields are the user's, and so is a group that we did not make."""
    wanted = name == settings["api_proxy_group"]
    spec = {"type": API_SERVER, "kubeAPIServer": {"mode": settings["api_proxy_mode"]}}
    if live is None:
        return (
            [create("ProxyGroup", "", name, {"metadata": {"labels": {_FROM_HELM: "true"}}, "spec": spec})]
            if wanted
            else []
        )
    if not is_from_helm(live) or is_deleting(live):
        return []
    if not wanted:
        return [delete("ProxyGroup", "", name, live["metadata"]["uid"])]
    return (
        [] if covers(live["spec"], spec) else [patch("ProxyGroup", "", name, live["metadata"]["uid"], {"spec": spec})]
    )
