"""What every kind's model is made of. `python -m codegen` turns the models into CRDs and docs/api.md."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema
from pydantic.alias_generators import to_camel
from pydantic.config import JsonDict

EMBEDDED_TYPE = "x-embedded-type"
RULES = "x-kubernetes-validations"
STORED_DEFAULT = "x-stored-default"

KubernetesObject = dict[str, Any]


class Model(BaseModel):
    # Most models are only ever parts of others, and building each at import would slow the operator's start.
    model_config = ConfigDict(
        frozen=True, extra="ignore", alias_generator=to_camel, populate_by_name=True, defer_build=True
    )


def embedded(name: str) -> WithJsonSchema:
    """Mark a plain dict as one of Kubernetes' own types, such as `core_v1.Affinity`, which the CRD spells out."""
    return WithJsonSchema({"type": "object", EMBEDDED_TYPE: name})


def rule(expression: str, message: str) -> JsonDict:
    """A CEL expression that must hold, and what the API server answers when it does not."""
    return {"rule": expression, "message": message}


def rules(*checks: JsonDict) -> ConfigDict:
    """A model's `model_config`, for rules between its fields. Only the API server evaluates them."""
    return ConfigDict(json_schema_extra={RULES: list(checks)})


class Status(Model):
    conditions: list[Annotated[KubernetesObject, embedded("meta_v1.Condition")]] = Field(
        default=[],
        description="The operator's latest findings. `Ready` sums them up; a false one names the cause and the remedy.",
        json_schema_extra={"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["type"]},
    )
    observed_generation: int | None = Field(
        default=None,
        description="The `metadata.generation` that this status is about.",
        json_schema_extra={"format": "int64"},
    )
