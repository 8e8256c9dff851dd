"""Exposes an app and a subnet, then fetches a page through each from the laptop."""

from lab.cluster import kubectl, on_laptop, wait_until
from lab.paths import CHECKOUT
from lab.shell import step
from lab.tailnet import BACKEND_URL

EXAMPLES = CHECKOUT / "examples"
# A new device or route takes a moment to reach the laptop.
CURL = ("curl", "--silent", "--show-error", "--fail", "--max-time", "5")
RETRIES = ("--retry", "30", "--retry-delay", "1", "--retry-all-errors")


def show() -> None:
    with step("Applying examples/app.yaml and examples/connector.yaml"):
        kubectl("apply", "--filename", EXAMPLES / "app.yaml", "--filename", EXAMPLES / "connector.yaml")
    with step("Waiting for the Service and the Connector to be ready"):
        wait_until("Available", "deployment/hello", "default")
        wait_until("Ready", "service/hello", "default")
        wait_until("Ready", "connector/office", "default")
    _fetch("the exposed Service", "http://hello.lab.ts.net/")
    _fetch("the Connector's route", BACKEND_URL)
    print("\nThe lab is still running. Look around, then end it with `make lab-down`:")
    print("  lab/exec kubectl get connectors")
    print("  lab/exec kubectl -n lab exec laptop -- tailscale status")


def _fetch(way: str, url: str) -> None:
    with step(f"The laptop fetches {url} through {way}"):
        print(f"    {on_laptop(*CURL, *RETRIES, url).strip()}", flush=True)
