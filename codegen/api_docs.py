"""docs/api.md from the models."""

from collections.abc import Iterable, Iterator

import yaml

from plugins.plugin_utils.models.base import RULES

from .crds import SOURCE, object_schema
from .formats import Json, notice, table, to_yaml
from .kinds import Kind

_INTRODUCTION = """\
# API reference

`kubectl get meshwright` lists the objects of all these kinds, and `kubectl explain` describes any field. A type that
starts with a capital is Kubernetes' own, and takes the same fields as anywhere else. A required field is required only
where its parent is present."""

_LIMITS = {
    "minimum": "at least {}",
    "maximum": "at most {}",
    "minItems": "{} or more items",
    "maxLength": "up to {} characters",
    "pattern": "matches `{}`",
}


def render(kinds: Iterable[Kind]) -> str:
    blocks = [f"<!-- {notice(SOURCE)} -->", _INTRODUCTION, *(block for kind in kinds for block in _section(kind))]
    return "\n\n".join(blocks) + "\n"


def example(kind: Kind) -> Json:
    return {
        "apiVersion": f"{kind.group}/{kind.version}",
        "kind": kind.name,
        "metadata": {"name": "example"},
        "spec": yaml.safe_load(kind.example),
    }


def _section(kind: Kind) -> Iterator[str]:
    fields = list(_fields(object_schema(kind, lambda name: {"title": name.partition(".")[2]})))
    yield f"## {kind.name}"
    yield kind.description
    yield f"```yaml\n{to_yaml(example(kind))}```"
    names = ", ".join(f"`{name}`" for name in (kind.plural, *kind.short_names))
    yield f"Scope: {kind.scope}. Names: {names}. Columns: {', '.join(column.name for column in kind.columns)}."
    yield f"### {kind.name} fields"
    yield table(
        ["Field", "Type", "Description", "Limits"],
        ([f"`{path}`", _type_name(field), field["description"], "; ".join(_limits(field))] for path, field in fields),
    )
    if rules := [[f"`{path}`", rule["message"]] for path, field in fields for rule in _element(field).get(RULES, [])]:
        yield f"### {kind.name} rules"
        yield "The API server refuses an object that breaks a rule between fields, with one of these messages."
        yield table(["At", "Message"], rules)


def _fields(schema: Json, prefix: str = "") -> Iterator[tuple[str, Json]]:
    for name, field in schema.get("properties", {}).items():
        yield prefix + name, field | {"isRequired": name in schema.get("required", [])}
        yield from _fields(_element(field), f"{prefix}{name}{'[]' if 'items' in field else ''}.")


def _element(field: Json) -> Json:
    """What a list or map holds; for any other field, the field itself."""
    return field.get("items") or field.get("additionalProperties") or field


def _type_name(field: Json) -> str:
    if "items" in field:
        return f"list of {_type_name(field['items'])}"
    if "additionalProperties" in field:
        return f"map of {_type_name(field['additionalProperties'])}"
    return str(field.get("title") or field.get("format") or field["type"])


def _limits(field: Json) -> Iterator[str]:
    facts = _element(field) | field
    if field["isRequired"]:
        yield "required"
    if "enum" in facts:
        yield "one of " + ", ".join(f"`{choice}`" for choice in facts["enum"])
    yield from (wording.format(facts[key]) for key, wording in _LIMITS.items() if key in facts)
