"""Installs the checkout's chart and operator in the lab."""

import json
from collections.abc import Mapping

from lab import catalog
from lab.cluster import kubectl
from lab.drivers.base import Driver
from lab.paths import CHECKOUT, CONFIG, EXEC, RUN
from lab.shell import LabError, run, step

RELEASE = "meshwright"
NAMESPACE = "tailscale"
RUNNERS = ("resident", "stock")
CREDENTIALS = RUN / "credentials.json"


def install(driver: Driver, runner: str, extra_values: Mapping[str, object]) -> None:
    image = {"repository": catalog.OPERATOR_REPOSITORY, "tag": catalog.publish_operator(driver)}
    values = {"operatorConfig": {"image": image}, "runner": {"mode": runner}, **extra_values}
    with step("Installing the chart"):
        try:
            run(
                *(EXEC, "helm", "upgrade", "--install", RELEASE, CHECKOUT / "chart", "--namespace", NAMESPACE),
                *("--values", CONFIG / "values.yaml", "--values", CREDENTIALS, "--values", "-"),
                # Takes back the fields that a test has changed with kubectl.
                *("--force-conflicts", "--wait", "--timeout=60s"),
                stdin=json.dumps(values),
            )
        except LabError as error:
            selector = f"--selector=app.kubernetes.io/name={RELEASE}"
            pods = kubectl("get", "pods", "--namespace", NAMESPACE, selector)
            logs = kubectl("logs", "--namespace", NAMESPACE, selector, "--tail=40", "--ignore-errors")
            raise LabError(f"{error}\n{pods}{logs}") from error
