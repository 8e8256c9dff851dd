"""Values as YAML text that means nothing else."""

import json
import re
from typing import Any

_NOT_PLAIN_ASCII = re.compile(r"[^ -~]")
_STRING = re.compile(r'"(?:[^"\\]+|\\.)*+":?')
_LONGEST_IMPLICIT_KEY = 1024


def literal(value: Any) -> str:
    """JSON, but with YAML's escapes: YAML refuses surrogate pairs, and folds or refuses some raw characters."""
    text = _NOT_PLAIN_ASCII.sub(lambda match: f"\\U{ord(match[0]):08x}", json.dumps(value, ensure_ascii=False))
    return _STRING.sub(_mark_long_key, text) if len(text) > _LONGEST_IMPLICIT_KEY else text


def _mark_long_key(match: re.Match[str]) -> str:
    return f"? {match[0]}" if len(match[0]) > _LONGEST_IMPLICIT_KEY and match[0].endswith(":") else match[0]
