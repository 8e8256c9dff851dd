"""The kinds that have proxies."""

from .claimed import ClaimedKind
from .connector import Connector
from .groups.kind import ProxyGroup
from .ingress import Ingress
from .kind import ProxyKind
from .peerrelay import PeerRelay
from .recorder import Recorder
from .service import Service

MEMBER_KINDS: dict[str, ClaimedKind] = {"Ingress": Ingress(), "Service": Service()}
"""Those that belong to Kubernetes, and can join a ProxyGroup."""

PROXY_KINDS: dict[str, ProxyKind] = {
    "Connector": Connector(),
    "PeerRelay": PeerRelay(),
    "ProxyGroup": ProxyGroup(),
    "Recorder": Recorder(),
    **MEMBER_KINDS,
}
