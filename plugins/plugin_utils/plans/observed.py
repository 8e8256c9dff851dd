"""What a plan knows of the cluster and the control server."""

from typing import NotRequired, TypedDict

from .groups.observed import Membership, ObservedGroup
from .names import (
    Json,
)
from .settings import Settings


class Device(TypedDict):
    id: str
    machine_key: str
    name: str
    addresses: list[str]


class Prefs(TypedDict):
    """The settings that tailscaled says it runs with."""

    hostname: str
    routes: list[str]
    accept_routes: bool
    app_connector: bool
    relay_endpoints: list[str]
    services: list[str]


class State(TypedDict):
    """A replica's state Secret."""

    uid: str
    labels: dict[str, str]
    files: dict[str, str]
    """What we wrote for the pod to mount."""
    auth_key: str | None
    key_expiry: float
    notes: dict[str, str]
    """Our annotations."""
    login_failed: bool
    identity_keys: list[str]
    stale_keys: bool
    """Whether those are of a device that has been replaced."""
    pod_uid: str
    device: Device | None
    machine_key: str
    """A pod has one before it has a device."""
    domain: str
    """The tailnet's."""
    prefs: Prefs | None
    https_name: str
    serving: str
    """The serve config that tailscaled says it runs with."""
    echo: str
    """The forwarding rules that a group's replica says it has."""


class Pod(TypedDict):
    uid: str
    ready: bool
    """Whether or not a readiness gate is open."""
    ready_since: float
    gate_open: bool
    addresses: list[str]
    node: str
    created: float
    has_record: bool
    certificates: dict[str, str]
    terminating: bool
    revision: str
    obstacle: str
    config_hash: str
    config_time: float


class StatefulSet(TypedDict):
    uid: str
    replicas: int
    selector: dict[str, str]
    pod_management: str
    serves_metrics: bool
    target: str
    """The address to which the kernel forwards, if any."""
    all_families: bool
    pod_refused: bool
    service_name: str
    is_ours: bool
    awaits_turn: bool
    revision: str | None
    """None until the StatefulSet controller has seen the current spec."""


class Replica(TypedDict):
    state: State | None
    pod: Pod | None
    config: NotRequired[State | None]
    """Only for a kind that keeps the config in a Secret of its own."""


class Backend(TypedDict):
    """A Service that an Ingress names."""

    cluster_ip: str
    external_name: str
    ports: list[Json]
    pod_ports: dict[str, int]
    """For a headless Service: the pods' port, by the name of the Service's."""


class HeadlessPods(TypedDict):
    addresses: list[str]
    """Of those that are ready."""
    ports: dict[str, int]
    """By the name of the Service's port."""


class LoadBalancer(TypedDict):
    addresses: list[str] | None
    """None when its host name does not resolve at the moment."""
    by_name: bool


class Login(TypedDict):
    """A device, as the control server sees it."""

    id: str
    machine_key: str | None
    """None where the ID is proof enough."""
    hostname: str
    name: str
    addresses: list[str]
    connected: bool
    expired: bool
    advertised: list[str]
    approved: list[str]


class References(TypedDict, total=False):
    """What only one kind needs to know."""

    backends: dict[str, Backend]
    headless: HeadlessPods
    load_balancers: list[LoadBalancer]
    account_taken: bool
    group: ObservedGroup
    membership: Membership


class Observed(TypedDict):
    now: float
    settings: Settings
    """With the control server of the parent's own tailnet."""
    name: str
    stateful_set: StatefulSet | None
    replicas: list[Replica]
    proxy_class: Json | None
    """Its spec."""
    tailnet_problem: str
    references: References
    extras: list[list[str]]
    """The kind and name of each child that not every proxy has."""
    can_monitor: bool
    pod_refusal: NotRequired[str]
    """What admission says against a pod that is missing."""
    leftovers: list[list[str]]
    """Like `extras`: what Tailscale's operator made, and only its pods need."""
    ledger: dict[str, Device]
    logins: dict[str, Login | None]
    """By ID, for each device that the control server was asked about. None if it said that there is none."""
    control_problem: str


def identity_mark(device: Device) -> str:
    return f"{device['id']} {device['machine_key']}"


def is_same_device(device: Device, login: Login) -> bool:
    """Headscale's IDs are small counters that repeat on a rebuilt server, so the machine key must match too."""
    return login["machine_key"] in (None, device["machine_key"])


def signed_state(replica: Replica) -> State | None:
    """The state, if the replica's current pod runs, has logged in and has written it."""
    state, pod = replica["state"], replica["pod"]
    logged_in = state and pod and state["device"] and state["device"]["name"] and state["pod_uid"] == pod["uid"]
    return state if logged_in and pod and pod["ready"] else None
