"""Tailscale's own operator, as a user would have it installed, for the test of taking over from it."""

import json
import shutil
from pathlib import Path

from lab import catalog, programs
from lab.chart import CREDENTIALS
from lab.drivers.base import Driver
from lab.paths import RUN
from lab.shell import run

CHART = RUN / "tailscale-operator"
VALUES = RUN / "tailscale-operator.json"


def prepare(driver: Driver) -> None:
    """Publish its image, and write CHART and VALUES."""
    catalog.publish_predecessor(driver)
    module = json.loads(run("go", "mod", "download", "-json", "tailscale.com", cwd=programs.install("predecessor")))
    deploy = Path(module["Dir"], "cmd/k8s-operator/deploy")
    shutil.rmtree(CHART, ignore_errors=True)
    # Its published chart has the CRDs among the templates, which is how an uninstall comes to delete them.
    for source, target in ((deploy / "chart", CHART), (deploy / "crds", CHART / "templates")):
        shutil.copytree(source, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
    values = {
        "operatorConfig": {"image": {"tag": catalog.TAILSCALE_VERSION}},
        "proxyConfig": {"image": {"tag": catalog.TAILSCALE_VERSION}, "firewallMode": "nftables"},
        "apiServerProxyConfig": {"allowImpersonation": "true"},
    }
    VALUES.write_text(json.dumps(values | json.loads(CREDENTIALS.read_text())))
