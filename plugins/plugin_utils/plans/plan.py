"""What a run of the proxy role does, as data."""

from typing import TypedDict

from .changes import Change
from .device_settings import DeviceUpdate
from .names import Json
from .observed import Device
from .outcome import Finding, Notice, Outcome
from .workload import Workload


class KeyRequest(TypedDict):
    secret: str
    tags: list[str]
    lifetime: int


class ServiceWrite(TypedDict):
    tailnet: str
    name: str
    body: Json | None
    """None deletes the Tailscale Service."""


class Verdict(TypedDict):
    """What to report, once the plan has been carried out."""

    outcome: Outcome
    status: Json
    findings: list[Finding]
    notices: list[Notice]
    parent_patch: Change | None
    unreported: str
    """If set, the reason why the outcome goes to the log alone."""


class Plan(TypedDict):
    """The role carries these out in this order."""

    routing: list[Change]
    """A group's writes for its members. They come first, so that no trouble with keys holds them up."""
    tailnet: str
    rehearse: bool
    """Whether users shaped the workload, so that the API server may refuse it."""
    keys_wanted: list[KeyRequest]
    config: list[Change]
    workload: Workload | None
    is_new: bool
    devices_to_delete: list[Device]
    services: list[ServiceWrite]
    removals: list[Change]
    device_updates: list[DeviceUpdate]
    verdict: Verdict


def do_nothing(outcome: Outcome) -> Plan:
    return Plan(
        routing=[],
        tailnet="",
        rehearse=False,
        keys_wanted=[],
        config=[],
        workload=None,
        is_new=False,
        devices_to_delete=[],
        services=[],
        removals=[],
        device_updates=[],
        verdict=Verdict(outcome=outcome, status={}, findings=[], notices=[], parent_patch=None, unreported=""),
    )
