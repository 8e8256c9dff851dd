"""The kinds that have proxies."""

from .connector import Connector
from .intent import ProxyKind
from .service import Service

PROXY_KINDS: dict[str, ProxyKind] = {"Connector": Connector(), "Service": Service()}
