"""Drivers provide a one-node cluster and a registry. Everything else in the lab is a pod."""

from lab.drivers.base import Driver
from lab.drivers.kind import KindDriver
from lab.drivers.native import NativeDriver
from lab.shell import succeeds

DRIVERS: dict[str, Driver] = {"native": NativeDriver(), "kind": KindDriver()}


def default_driver() -> str:
    return "kind" if succeeds("docker", "info") else "native"
