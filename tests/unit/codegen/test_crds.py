from typing import Annotated

import pytest
from pydantic import Field

from codegen.crds import model_schema, object_schema
from codegen.kinds import KINDS
from codegen.netbird import NETBIRD_KINDS
from plugins.plugin_utils.models.base import STORED_DEFAULT, KubernetesObject, Model, embedded, rule, rules


def test_a_model_becomes_a_structural_schema():
    class Inner(Model):
        model_config = rules(rule("true", "never"))
        title: str

    class Outer(Model):
        inner_part: Inner | None = Field(default=None, description="Nested.")
        default: int = 3
        stored: int = Field(default=1, json_schema_extra={STORED_DEFAULT: 1})
        things: list[Annotated[KubernetesObject, embedded("core_v1.Thing")]] = Field(default=[])

    assert model_schema(Outer, lambda name: {"stands-for": name}) == {
        "type": "object",
        "properties": {
            "innerPart": {
                "type": "object",
                "description": "Nested.",
                "required": ["title"],
                "properties": {"title": {"type": "string"}},
                "x-kubernetes-validations": [{"rule": "true", "message": "never"}],
            },
            "default": {"type": "integer"},
            "stored": {"type": "integer", "default": 1},
            "things": {"type": "array", "items": {"type": "object", "stands-for": "core_v1.Thing"}},
        },
    }


def undescribed(schema, path=""):
    for name, field in schema.get("items", schema).get("properties", {}).items():
        if not field.get("description"):
            yield f"{path}.{name}"
        yield from undescribed(field, f"{path}.{name}")


@pytest.mark.parametrize("kind", KINDS + NETBIRD_KINDS, ids=lambda kind: kind.name)
def test_every_field_of_ours_is_described(kind):
    assert list(undescribed(object_schema(kind, lambda name: {}))) == []
