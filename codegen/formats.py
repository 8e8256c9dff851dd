"""The text formats that the generators write."""

import json
from collections.abc import Iterable, Sequence
from typing import Any

import yaml

Json = dict[str, Any]


class _IndentedLists(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow, indentless=False)


def notice(source: str) -> str:
    return f"Generated from {source} by `python -m codegen`. Do not edit."


def to_json(document: Json) -> str:
    return json.dumps(document, indent=2) + "\n"


def to_yaml(document: Json) -> str:
    # The round trip unshares objects, which PyYAML would write as anchors.
    return yaml.dump(json.loads(json.dumps(document)), Dumper=_IndentedLists, sort_keys=False, width=120)


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines)
