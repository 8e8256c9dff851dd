"""Take manifests in as an API server would."""

import base64

from plugins.plugin_utils.clients.kube import RESOURCES
from plugins.plugin_utils.plans.names import Json, Key, annotations_of, labels_of
from plugins.plugin_utils.plans.networks import parse_networks
from plugins.plugin_utils.plans.tailscaled import encode

from .job import Entry, key_of
from .manifests import Manifest
from .schemas import custom_kinds, problems, with_defaults
from .watched import watches

_BUILT_IN_CLUSTER_KINDS = ("CustomResourceDefinition", "Namespace", "Node", "ValidatingAdmissionPolicy")


def admit(manifests: list[Manifest]) -> tuple[list[Json], list[Entry]]:
    """Return the objects that the operator may read, and the refusals."""
    admitted: dict[Key, Manifest] = {}
    refusals = []
    for place, content in manifests:
        kind = str(content.get("kind"))
        is_known = kind in RESOURCES and content.get("apiVersion") == RESOURCES[kind].api_version
        if not is_known:
            found = _wrong_type(content)
        elif kind in watches():
            content = with_defaults(content)
            found = problems(content)
        else:
            found = []
        metadata = content["metadata"] if isinstance(content.get("metadata"), dict) else {}
        key = Key(kind, _namespace(kind, metadata), str(metadata.get("name") or ""))
        if not found and is_known and key.name and _is_readable(content):
            content = _stored(content, key)
            first = admitted.setdefault(key_of(content), Manifest(place, content))
            if first.content != content and kind in watches():
                found = [f"{first.place} defines it differently; keep one of them"]
        if found:
            refusals.append(Entry(**key._asdict(), verdict="refused", message=f"{place}: {'; '.join(found)}"))
    return [content for _, content in admitted.values()], refusals


def unserved(objects: list[Json], environ: dict[str, str]) -> list[Entry]:
    """Objects for whose kind the chart would install no CRD."""
    serves, kinds = parse_networks(environ).serves, custom_kinds()
    groups = {key_of(one): kinds[one["kind"]]["group"] for one in objects if one["kind"] in kinds}
    return [
        Entry(**key._asdict(), verdict="refused", message=f"the Helm value {group.partition('.')[0]}.enabled is off")
        for key, group in groups.items()
        if not serves(group)
    ]


def _is_readable(content: Json) -> bool:
    """A repository may hold a Secret that is encrypted, or has variables to fill in."""
    try:
        if content["kind"] == "Secret":
            for text in (content.get("data") or {}).values():
                base64.b64decode("".join(text.split()), validate=True)
    except (AttributeError, TypeError, ValueError):
        return False
    return all(isinstance(texts, dict) for texts in (labels_of(content), annotations_of(content)))


def _wrong_type(content: Json) -> list[str]:
    """Nothing for a kind that is another program's."""
    kind, api_version = str(content.get("kind") or ""), str(content.get("apiVersion") or "")
    group = api_version.partition("/")[0]
    kinds = sorted(name for name, crd in custom_kinds().items() if crd["group"] == group)
    if kind in watches() and (kinds or "." not in group or RESOURCES[kind].api_version.startswith(f"{group}/")):
        return [f"apiVersion: must be {RESOURCES[kind].api_version}"]
    if kinds:
        return [f"kind: must be one of {', '.join(kinds)}"]
    return [] if kind else ["kind: is missing"]


def _namespace(kind: str, metadata: Json) -> str:
    in_none = kind in _BUILT_IN_CLUSTER_KINDS or custom_kinds().get(kind, {}).get("scope") == "Cluster"
    return "" if in_none else str(metadata.get("namespace") or "default")


def _stored(content: Json, key: Key) -> Json:
    metadata = {name: value for name, value in content["metadata"].items() if name != "namespace"}
    content = content | {"metadata": metadata | ({"namespace": key.namespace} if key.namespace else {})}
    if key.kind == "Secret" and isinstance(texts := content.pop("stringData", None), dict):
        content["data"] = (content.get("data") or {}) | encode({name: str(text) for name, text in texts.items()})
    return content
