"""Read JSON that others write, and that may be damaged."""

import json

from .names import (
    Json,
)


def parse_json[Shape](text: str, shape: type[Shape]) -> Shape:
    """Damaged content reads as empty, so that the plan can write over it or wait for the proxy to."""
    try:
        value = json.loads(text)
    except ValueError:
        return shape()
    return value if isinstance(value, shape) else shape()


def json_field[Shape](content: Json, key: str, shape: type[Shape]) -> Shape:
    value = content.get(key)
    return value if isinstance(value, shape) else shape()
