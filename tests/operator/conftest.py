import pytest

from tests.support.control import running_control_api
from tests.support.operator import Operator, install_chart, operator_environ


@pytest.fixture(scope="module")
def idle_operator(private_api_server, tmp_path_factory):
    """Installed, but not started."""
    directory = tmp_path_factory.mktemp("operator")
    with running_control_api() as control:
        environ = operator_environ(
            install_chart(private_api_server, directory), control, OPERATOR_DEFAULT_LOAD_BALANCER="true"
        )
        yield Operator(private_api_server, control, environ, directory / "operator.log")


@pytest.fixture(scope="module")
def operator(idle_operator):
    with idle_operator.running():
        yield idle_operator
    assert "canary" not in idle_operator.log.read_text()


@pytest.fixture
def provide(operator, eventually):
    """Apply a parent, take the StatefulSet controller's first step, and return the children."""

    def provide(parent):
        operator.apply(parent)
        name = eventually(lambda: operator.children(parent).get("StatefulSet"), "the proxy")["metadata"]["name"]
        status = '--patch={"status":{"observedGeneration":1,"updateRevision":"r1","replicas":0}}'
        operator.server.kubectl("-n", "tailscale", "patch", "statefulset", name, "--subresource=status", status)
        eventually(
            lambda: any(
                "does not exist yet" in run["message"] or "no address" in run["message"]
                for run in operator.runs(parent)
            ),
            "a run",
        )
        return operator.children(parent)

    return provide
