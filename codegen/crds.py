"""CustomResourceDefinitions from the models."""

from collections.abc import Callable

from plugins.plugin_utils.models.base import EMBEDDED_TYPE, STORED_DEFAULT, Model

from . import kubernetes_types
from .formats import Json, notice, to_yaml
from .kinds import Kind

SOURCE = "plugins/plugin_utils/models"


def model_schema(model: type[Model], embed: Callable[[str], Json]) -> Json:
    """The model as a structural schema, with `embed(name)` standing for each Kubernetes type."""
    document = model.model_json_schema()
    definitions = document.pop("$defs", {})

    def convert(source: Json) -> Json:
        # Defaults stay out unless a field asks: the API server would write them into users' objects.
        node = {key: value for key, value in source.items() if key not in ("title", "default")}
        if "anyOf" in node:
            (present,) = (option for option in node.pop("anyOf") if option != {"type": "null"})
            return convert(present | node)
        if "$ref" in node:
            return convert(definitions[node.pop("$ref").rpartition("/")[2]] | node)
        if EMBEDDED_TYPE in node:
            return embed(node.pop(EMBEDDED_TYPE)) | node
        if STORED_DEFAULT in node:
            node["default"] = node.pop(STORED_DEFAULT)
        if "properties" in node:
            node["properties"] = {name: convert(child) for name, child in node["properties"].items()}
        return node | {key: convert(node[key]) for key in ("items", "additionalProperties") if key in node}

    return convert(document)


def object_schema(kind: Kind, embed: Callable[[str], Json]) -> Json:
    return {
        "type": "object",
        "description": kind.description,
        "required": ["spec"],
        "properties": {
            "spec": model_schema(kind.spec, embed) | {"description": f"What you want of this {kind.name}."},
            "status": model_schema(kind.status, embed) | {"description": "What the operator last saw."},
        },
    }


def definition(kind: Kind) -> Json:
    schema = object_schema(kind, kubernetes_types.schema_of)
    schema["properties"] = {
        "apiVersion": {"type": "string", "description": f"`{kind.group}/{kind.version}`."},
        "kind": {"type": "string", "description": f"`{kind.name}`."},
        "metadata": {"type": "object"},
        **schema["properties"],
    }
    if kind.initial_status:
        schema["properties"]["status"]["default"] = kind.initial_status
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {
            "name": f"{kind.plural}.{kind.group}",
            # Deleting a CRD deletes every object of its kind, so an uninstall must leave it.
            "annotations": {"helm.sh/resource-policy": "keep"},
        },
        "spec": {
            "group": kind.group,
            "scope": kind.scope,
            "names": {
                "kind": kind.name,
                "listKind": f"{kind.name}List",
                "plural": kind.plural,
                "singular": kind.name.lower(),
                "categories": ["meshwright"],
                **({"shortNames": kind.short_names} if kind.short_names else {}),
            },
            "versions": [
                {
                    "name": kind.version,
                    "served": True,
                    "storage": True,
                    "subresources": {"status": {}},
                    "additionalPrinterColumns": [
                        {"name": column.name, "type": column.type, "jsonPath": column.path} for column in kind.columns
                    ],
                    "schema": {"openAPIV3Schema": schema},
                }
            ],
        },
    }


def render(kind: Kind) -> str:
    return f"# {notice(SOURCE)}\n{to_yaml(definition(kind))}"
