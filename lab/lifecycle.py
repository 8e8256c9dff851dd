"""Starts, updates, pauses and ends the lab."""

import json
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from lab import catalog, chart, netbird_setup, predecessor, programs, tailnet
from lab.drivers import DRIVERS, default_driver
from lab.drivers.base import Driver
from lab.paths import AUDIT_LOG, BIN, CACHE, KUBECONFIG, LOGS, PEER, RUN
from lab.shell import LabError, exclusive, step

LOCK = CACHE / "lab.lock"
ENVIRONMENT = RUN / "env"
# Written before the driver starts, so that a half-started lab can be ended.
DRIVER_NAME = RUN / "driver"
# Written once the tailnet works, so that a half-started lab is not reused.
CONTROL_NAME = RUN / "control"


def up(control: str = "headscale", runner: str = "resident", driver: str | None = None, netbird: bool = False) -> None:
    """Leave a lab running with the checkout's operator. Another control server or driver means a new cluster."""
    with exclusive(LOCK):
        running = _running_driver()
        driver = driver or running or default_driver()
        if driver != running or CONTROL_NAME.read_text() != control:
            _stop()
            _start(driver, control)
        DRIVERS[driver].set_controllers_paused(False)
        chart.install(DRIVERS[driver], runner, {"netbird": netbird_setup.start(DRIVERS[driver])} if netbird else {})


def down() -> None:
    with exclusive(LOCK):
        _stop()


def set_controllers_paused(paused: bool) -> None:
    """While kube-controller-manager is paused, no pod is created and no garbage is collected."""
    _require_driver().set_controllers_paused(paused)


def add_second_tailnet() -> None:
    driver = _require_driver()
    catalog.publish_control_server(driver, "headscale")
    tailnet.start_second(driver.address())


def prepare_predecessor() -> None:
    predecessor.prepare(_require_driver())


@contextmanager
def controllers_paused() -> Iterator[None]:
    set_controllers_paused(True)
    try:
        yield
    finally:
        set_controllers_paused(False)


def _require_driver() -> Driver:
    name = _running_driver()
    if name is None:
        raise LabError("the lab is not running; start it with 'make lab-up'")
    return DRIVERS[name]


def _running_driver() -> str | None:
    if not CONTROL_NAME.exists():
        return None
    name = DRIVER_NAME.read_text()
    return name if DRIVERS[name].is_running() else None


def _stop() -> None:
    CONTROL_NAME.unlink(missing_ok=True)
    ENVIRONMENT.unlink(missing_ok=True)
    if DRIVER_NAME.exists():
        with step("Ending the lab"):
            DRIVERS[DRIVER_NAME.read_text()].stop()
        DRIVER_NAME.unlink()


def _start(driver_name: str, control: str) -> None:
    driver, server = DRIVERS[driver_name], tailnet.CONTROL_SERVERS[control]
    for program in ("kubernetes", "helm", "tailscale", "nameserver", "api-proxy", server.program):
        programs.install(program)
    if RUN.exists():
        shutil.rmtree(RUN)
    for folder in (RUN, LOGS, PEER):
        folder.mkdir(mode=0o700)

    DRIVER_NAME.write_text(driver_name)
    with step(f"Starting Kubernetes ({driver_name} driver)"):
        driver.start()
    address = driver.address()
    _write_environment(driver_name, control, address)
    with step("Publishing images"):
        catalog.publish_equipment(driver, server.program, tailnet.acme_certificate(address))
    with step(f"Starting the tailnet ({control}) and joining the laptop"):
        chart.CREDENTIALS.write_text(json.dumps(tailnet.start(server, address)))
    CONTROL_NAME.write_text(control)


def _write_environment(driver: str, control: str, address: str) -> None:
    """Write the variables that lab/exec sets."""
    variables = {
        "KUBECONFIG": KUBECONFIG,
        "LAB_DRIVER": driver,
        "LAB_CONTROL": control,
        "LAB_CONTROL_URL": tailnet.FIRST.url(address),
        "LAB_AUDIT_LOG": AUDIT_LOG,
        "LAB_PEER_DIR": PEER,
    }
    lines = [f"export {name}={shlex.quote(str(value))}" for name, value in variables.items()]
    ENVIRONMENT.write_text("\n".join([*lines, f'export PATH={shlex.quote(str(BIN))}:"$PATH"', ""]))
