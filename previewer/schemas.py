"""The API server's defaults and checks, for the kinds that the operator watches."""

import difflib
import re
from collections.abc import Iterator
from functools import cache
from ipaddress import ip_address, ip_interface
from typing import Any

import jsonschema
import yaml

from codegen.kubernetes_types import schema_of
from plugins.plugin_utils.models.base import RULES
from plugins.plugin_utils.plans.names import Json

from . import ROOT
from .fields import field_path
from .merging import merge_patch

_BUILT_IN = {"Service": "core_v1.ServiceSpec", "Ingress": "networking_v1.IngressSpec"}
_SERVICE_TYPES = {"properties": {"type": {"enum": ["ClusterIP", "ExternalName", "LoadBalancer", "NodePort"]}}}
_LABEL = r"[a-z0-9]([-a-z0-9]*[a-z0-9])?"
_SHORT_NAME: Json = {"type": "string", "maxLength": 63, "pattern": f"^{_LABEL}$"}
_NAME: Json = {"type": "string", "maxLength": 253, "pattern": rf"^{_LABEL}(\.{_LABEL})*$"}
_TEXTS: Json = {"type": "object", "additionalProperties": {"type": "string"}}
_KEPT_BY_SERVER = (
    "creationTimestamp deletionGracePeriodSeconds deletionTimestamp generateName generation managedFields "
    "ownerReferences resourceVersion selfLink uid"
)
_TYPES = {
    "object": "a map",
    "array": "a list",
    "string": "text",
    "integer": "a whole number",
    "boolean": "true or false",
}

_formats = jsonschema.FormatChecker(())


@_formats.checks("cidr", ValueError)
def _is_cidr(value: object) -> bool:
    return not isinstance(value, str) or bool(re.search(r"/\d+$", value) and ip_interface(value))


@cache
def custom_kinds() -> dict[str, Json]:
    """The spec of each of the chart's CRDs."""
    crds = [yaml.load(file.read_bytes(), yaml.CSafeLoader) for file in ROOT.glob("chart/files/*crds/*.yaml")]
    return {crd["spec"]["names"]["kind"]: crd["spec"] for crd in crds}


@cache
def _schema(kind: str) -> Json:
    if kind in _BUILT_IN:
        spec = merge_patch(schema_of(_BUILT_IN[kind]), _SERVICE_TYPES if kind == "Service" else {})
        schema: Json = {"type": "object", "required": ["spec"], "properties": {"spec": spec}}
    else:
        schema = next(one for one in custom_kinds()[kind]["versions"] if one["storage"])["schema"]["openAPIV3Schema"]
    metadata: Json = {
        "name": _SHORT_NAME if kind == "Service" else _NAME,
        "namespace": _SHORT_NAME,
        "labels": _TEXTS,
        "annotations": _TEXTS,
        "finalizers": {"type": "array", "items": {"type": "string"}},
    } | {name: {} for name in _KEPT_BY_SERVER.split()}
    common = {
        "apiVersion": {},
        "kind": {},
        "metadata": {"type": "object", "required": ["name"], "properties": metadata},
        "status": {"type": "object"},
    }
    required = ["metadata", *schema.get("required", [])]
    return schema | {"required": required, "properties": schema["properties"] | common}


def with_defaults(resource: Json) -> Json:
    return dict(_defaulted(resource, _schema(resource["kind"])))


def _defaulted(value: Any, schema: Json) -> Any:
    if isinstance(value, list):
        return [_defaulted(item, schema.get("items", {})) for item in value]
    if not isinstance(value, dict):
        return value
    properties = schema.get("properties", {})
    defaults = {name: field["default"] for name, field in properties.items() if "default" in field}
    given = {name: member for name, member in value.items() if member is not None}
    return {name: _defaulted(member, properties.get(name, {})) for name, member in (defaults | given).items()}


def problems(resource: Json) -> list[str]:
    """Why `kubectl apply` would fail. Takes an object that has its defaults."""
    schema = _schema(resource["kind"])
    errors = jsonschema.Draft4Validator(schema, format_checker=_formats).iter_errors(resource)
    parts = list(_parts(resource, schema, ()))
    found = [problem for part in parts for problem in _unknown_fields(*part)] + sorted(map(_explain, errors))
    # A rule takes for granted that the fields have their types.
    return found or [problem for part in parts for problem in _broken_rules(*part)]


type _Path = tuple[str | int, ...]


def _parts(value: Any, schema: Json, path: _Path) -> Iterator[tuple[Any, Json, _Path]]:
    yield value, schema, path
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _parts(item, schema.get("items", {}), (*path, index))
    elif isinstance(value, dict):
        for name, member in value.items():
            yield from _parts(member, schema.get("properties", {}).get(name, {}), (*path, name))


def _unknown_fields(value: Any, schema: Json, path: _Path) -> Iterator[str]:
    if isinstance(value, dict) and "properties" in schema and not schema.get("x-kubernetes-preserve-unknown-fields"):
        for name in (name for name in value if name not in schema["properties"]):
            hint = "".join(f" (is it {one}?)" for one in difflib.get_close_matches(name, schema["properties"], 1))
            yield f"{field_path((*path, name))}: unknown field{hint}"


def _explain(error: jsonschema.ValidationError) -> str:
    message = error.message
    if error.validator == "type":
        wanted = str(error.validator_value)
        quotable = wanted == "string" and not isinstance(error.instance, dict | list)
        message = f"must be {_TYPES.get(wanted, wanted)}{' (put it in quotes)' if quotable else ''}"
    return ": ".join(filter(None, (field_path(error.absolute_path), message)))


def _is_ip(text: str) -> bool:
    try:
        ip_address(text)
    except ValueError:
        return False
    return "%" not in text


def _broken_rules(value: Any, schema: Json, path: _Path) -> Iterator[str]:
    for rule in schema.get(RULES, []):
        import cel  # Slow to import, and most objects have no rule.

        # Rules on a change apply only to an object that exists.
        if "oldSelf" not in rule["rule"] and not cel.evaluate(rule["rule"], {"self": value, "isIP": _is_ip}):
            yield ": ".join(filter(None, (field_path(path), rule["message"])))
