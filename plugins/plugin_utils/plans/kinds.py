"""The kinds that have proxies."""

from .connector import Connector
from .groups.kind import ProxyGroup
from .ingress import Ingress
from .kind import ProxyKind
from .peerrelay import PeerRelay
from .recorder import Recorder
from .service import Service

PROXY_KINDS: dict[str, ProxyKind] = {
    "Connector": Connector(),
    "Ingress": Ingress(),
    "PeerRelay": PeerRelay(),
    "ProxyGroup": ProxyGroup(),
    "Recorder": Recorder(),
    "Service": Service(),
}
