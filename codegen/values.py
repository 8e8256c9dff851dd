"""The chart's values.yaml, schema, index and reference page, from codegen/values.yaml."""

import json
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import Template
from typing import Any

import yaml

from .formats import Json, notice, table, to_json, to_yaml

_HERE = Path(__file__).parent
_NOTICE = notice("codegen/values.yaml")


@dataclass(frozen=True)
class Setting:
    path: str
    type_label: str
    schema: Json
    description: str
    default: Any = None
    inert: bool = False
    """Accepted from other charts' values files, with no effect in this release."""


type Section = dict[str, Setting | Section]


def load() -> list[Setting]:
    source = yaml.safe_load((_HERE / "values.yaml").read_text(encoding="utf-8"))
    settings = []
    for path, entry in source["values"].items():
        # Null and "" are how people leave a value unset.
        if choices := entry.pop("choices", None):
            label = ", ".join(f"`{choice}`" for choice in choices if isinstance(choice, str))
            schema = {"enum": [*choices, "", None]}
        else:
            named = source["types"][entry.pop("type")]
            label, schema = named["label"], named["schema"] | {"type": [*named["schema"]["type"], "null"]}
        settings.append(Setting(path, label, schema, **entry))
    return settings


def render_schema(settings: list[Setting]) -> str:
    def schema(node: Setting | Section) -> Json:
        if isinstance(node, Setting):
            effect = "No effect yet. " if node.inert else ""
            return {"description": effect + node.description, **node.schema}
        return {"type": ["object", "null"], "properties": {key: schema(child) for key, child in node.items()}}

    return to_json(
        {"$schema": "http://json-schema.org/draft-07/schema#", "$comment": _NOTICE, **schema(_nest(settings))}
    )


def render_index(settings: list[Setting]) -> str:
    """What the templates need to know about the values. Helm does not let them read the schema or the defaults."""

    def index(node: Setting | Section) -> Json:
        if isinstance(node, Setting):
            return {"inert": node.description} if node.inert else {"default": node.default}
        return {"keys": {key: index(child) for key, child in node.items()}}

    return to_json({"comment": _NOTICE, **index(_nest(settings))})


def render_defaults(settings: list[Setting]) -> str:
    def blocks(section: Section) -> Iterator[str]:
        for key, node in section.items():
            if isinstance(node, Setting):
                yield f"# {node.description}\n{to_yaml({key: node.default})}"
            else:
                yield f"{key}:\n" + textwrap.indent("".join(blocks(node)), "  ")

    return "\n".join([f"# {_NOTICE}\n", *blocks(_nest([setting for setting in settings if not setting.inert]))])


def render_docs(settings: list[Setting]) -> str:
    return Template((_HERE / "values.md.in").read_text(encoding="utf-8")).substitute(
        notice=_NOTICE,
        values=table(
            ["Value", "Type", "Default", "Description"],
            (
                [f"`{s.path}`", s.type_label, f"`{json.dumps(s.default)}`" if s.default else "", s.description]
                for s in settings
                if not s.inert
            ),
        ),
        inert=table(
            ["Value", "Type", "Why"], ([f"`{s.path}`", s.type_label, s.description] for s in settings if s.inert)
        ),
    )


def _nest(settings: list[Setting]) -> Section:
    root: Json = {}
    for setting in settings:
        *parents, key = setting.path.split(".")
        section = root
        for parent in parents:
            section = section.setdefault(parent, {})
        section[key] = setting
    return root
