"""Schemas for Kubernetes' own types, read from the classes that lightkube generates from its OpenAPI document."""

import importlib
import re

import msgspec

from .formats import Json

_STRING: Json = {"type": "string"}
_INT_OR_STRING: Json = {"anyOf": [{"type": "integer"}, _STRING], "x-kubernetes-int-or-string": True}
_QUANTITY: Json = {
    **_INT_OR_STRING,
    "pattern": r"^[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]+)?$",
}
_LEAVES: dict[str, Json] = {
    "str": _STRING,
    "int": {"type": "integer"},
    "bool": {"type": "boolean"},
    "meta_v1.Time": {"type": "string", "format": "date-time"},
    "resource.Quantity": _QUANTITY,
    "util_intstr.IntOrString": _INT_OR_STRING,
}
# lightkube types every map as a bare `dict`. A map that is missing here stops the generator.
_MAP_VALUES: dict[str, Json] = {
    "core_v1.ResourceRequirements.limits": _QUANTITY,
    "core_v1.ResourceRequirements.requests": _QUANTITY,
    "core_v1.ServiceSpec.selector": _STRING,
    "meta_v1.LabelSelector.matchLabels": _STRING,
}


def schema_of(name: str) -> Json:
    """The structure of a type such as `core_v1.Affinity`."""
    if name in _LEAVES:
        return _LEAVES[name]
    module, _, class_name = name.partition(".")
    definition = getattr(importlib.import_module(f"lightkube.models.{module}"), class_name)
    fields = msgspec.structs.fields(definition)
    properties = {
        field.encode_name: _field_schema(definition.__annotations__[field.name], module, f"{name}.{field.encode_name}")
        for field in fields
    }
    schema: Json = {"type": "object", "properties": properties}
    if required := [field.encode_name for field in fields if field.required]:
        schema["required"] = required
    return schema


def _field_schema(annotation: str, module: str, path: str) -> Json:
    # Annotations are read as text: once evaluated, a Quantity is just `str`.
    if wrapped := re.fullmatch(r"(Optional|List)\[(.+)\]", annotation):
        inner = _field_schema(wrapped[2], module, path)
        return {"type": "array", "items": inner} if wrapped[1] == "List" else inner
    if annotation == "dict":
        return {"type": "object", "additionalProperties": _MAP_VALUES[path]}
    is_qualified = annotation in _LEAVES or "." in annotation
    return schema_of(annotation if is_qualified else f"{module}.{annotation}")
