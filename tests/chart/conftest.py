import json
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest
import yaml

CHART = Path(__file__).parents[2] / "chart"


@dataclass(frozen=True)
class Release:
    objects: list
    notes: str

    def of_kind(self, kind):
        return [item for item in self.objects if item["kind"] == kind]

    @property
    def deployment(self):
        (deployment,) = self.of_kind("Deployment")
        return deployment

    @property
    def pod(self):
        return self.deployment["spec"]["template"]

    @property
    def container(self):
        (container,) = self.pod["spec"]["containers"]
        return container

    @property
    def env(self):
        return {variable["name"]: variable.get("value") for variable in self.container["env"]}


def run_helm(server, *arguments, values=""):
    """`values` is YAML as a user would type it, or a dict."""
    return subprocess.run(
        ["helm", *arguments, "--namespace=tailscale", f"--kubeconfig={server.kubeconfig}"],
        input=values if isinstance(values, str) else json.dumps(values),
        capture_output=True,
        text=True,
    )


def dry_run(server, values, flags=(), name="meshwright"):
    """Unlike `helm template`, this renders the notes too."""
    options = ("--dry-run=client", "--take-ownership", "--output=json", "--values=-", *flags)
    return run_helm(server, "install", name, CHART, *options, values=values)


@pytest.fixture(scope="session")
def render(api_server):
    def render(values="", *flags, name="meshwright"):
        result = dry_run(api_server, values, flags, name)
        assert result.returncode == 0, result.stderr
        release = json.loads(result.stdout)
        documents = yaml.load_all(release["manifest"], yaml.CSafeLoader)
        return Release([item for item in documents if item], release["info"]["notes"])

    return render


@pytest.fixture(scope="session")
def refusal(api_server):
    """What Helm says about values that it must refuse."""

    def refusal(values):
        result = dry_run(api_server, values)
        assert result.returncode != 0
        return result.stderr

    return refusal


@pytest.fixture(scope="module")
def helm(private_api_server):
    """Installs, upgrades and removes the release `meshwright` on the module's own API server."""

    class Helm:
        def install(self, values="", chart=CHART):
            self.run("upgrade", "--install", "meshwright", chart, "--create-namespace", "--values=-", values=values)
            private_api_server.kubectl("wait", "--for=condition=Established", "crd", "--all")

        def run(self, *arguments, values=""):
            result = run_helm(private_api_server, *arguments, values=values)
            assert result.returncode == 0, result.stderr

    return Helm()
