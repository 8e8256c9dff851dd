import re

import pytest

from codegen.kubernetes_types import schema_of


def test_structure_and_required_fields():
    assert schema_of("core_v1.NodeSelectorRequirement") == {
        "type": "object",
        "required": ["key", "operator"],
        "properties": {
            "key": {"type": "string"},
            "operator": {"type": "string"},
            "values": {"type": "array", "items": {"type": "string"}},
        },
    }


def test_a_port_is_a_number_or_a_name():
    assert schema_of("core_v1.TCPSocketAction")["properties"]["port"]["x-kubernetes-int-or-string"]


@pytest.mark.parametrize(
    ("text", "valid"),
    [("100m", True), ("1.5Gi", True), (".5", True), ("12e6", True), ("1k", True), ("1K", False), ("Mi", False)],
)
def test_quantities(text, valid):
    quantity = schema_of("core_v1.ResourceRequirements")["properties"]["limits"]["additionalProperties"]
    assert bool(re.search(quantity["pattern"], text)) == valid


def test_a_map_of_unknown_values_is_not_guessed():
    with pytest.raises(KeyError, match=r"core_v1\.ResourceQuotaSpec\.hard"):
        schema_of("core_v1.ResourceQuotaSpec")
