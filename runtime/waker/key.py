from typing import NamedTuple


class Key(NamedTuple):
    kind: str
    namespace: str
    name: str
