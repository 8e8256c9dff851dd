"""Values as YAML text that means nothing else."""

import json
import re
from typing import Any

_NOT_PLAIN_ASCII = re.compile(r"[^ -~]")


def literal(value: Any) -> str:
    """JSON, but with YAML's escapes: YAML refuses surrogate pairs, and folds or refuses some raw characters."""
    return _NOT_PLAIN_ASCII.sub(lambda match: f"\\U{ord(match[0]):08x}", json.dumps(value, ensure_ascii=False))
