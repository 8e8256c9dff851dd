"""A real etcd and kube-apiserver on loopback, with no controllers and no nodes, shared by the whole test run."""

import json
import secrets
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import ec

CRDS = Path(__file__).parents[1] / "chart/files/crds"


@dataclass(frozen=True)
class ApiServer:
    kubeconfig: Path
    """Credentials of a cluster admin."""
    audit_log: Path
    """One JSON line of metadata for each finished request, apart from the API server's own."""

    def kubectl(self, *arguments, stdin=None, check=True):
        """Run kubectl as the admin. `stdin` is text, or an object to send as JSON."""
        result = subprocess.run(
            ["kubectl", "--kubeconfig", self.kubeconfig, "--cache-dir", self.kubeconfig.with_name("cache"), *arguments],
            input=stdin if stdin is None or isinstance(stdin, str) else json.dumps(stdin),
            capture_output=True,
            text=True,
        )
        assert not check or result.returncode == 0, result.stderr
        return result


def wait_for(condition, what, timeout=120):
    deadline = time.monotonic() + timeout
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return result


@pytest.fixture(scope="session")
def eventually():
    """`eventually(condition, what)` polls until `condition()` is true, and returns its result."""
    return wait_for


@pytest.fixture(scope="session")
def api_server(tmp_path_factory):
    with running_api_server(tmp_path_factory.mktemp("api-server")) as server:
        yield server


@pytest.fixture(scope="session")
def cluster(api_server):
    """The API server, with the chart's CRDs and the namespace `tailscale`."""
    api_server.kubectl("apply", "--server-side", "--filename", CRDS)
    api_server.kubectl("wait", "--for=condition=Established", "--filename", CRDS)
    api_server.kubectl("create", "namespace", "tailscale")
    return api_server


@pytest.fixture(scope="module")
def private_api_server(tmp_path_factory):
    """An empty API server for one test module, whose changes would disturb other tests."""
    with running_api_server(tmp_path_factory.mktemp("private-api-server")) as server:
        yield server


@contextmanager
def running_api_server(directory):
    etcd_port, peer_port, api_port = free_ports(3)
    etcd_url, peer_url = f"http://127.0.0.1:{etcd_port}", f"http://127.0.0.1:{peer_port}"
    server = ApiServer(directory / "kubeconfig", directory / "audit.log")
    write_configuration(directory, api_port)
    etcd = [
        "etcd",
        "--data-dir=etcd",
        "--unsafe-no-fsync",
        f"--listen-client-urls={etcd_url}",
        f"--advertise-client-urls={etcd_url}",
        f"--listen-peer-urls={peer_url}",
        f"--initial-advertise-peer-urls={peer_url}",
        f"--initial-cluster=default={peer_url}",
    ]
    kube_apiserver = [
        "kube-apiserver",
        f"--etcd-servers={etcd_url}",
        "--bind-address=127.0.0.1",
        "--advertise-address=127.0.0.1",
        # The `kubernetes` Service may not point at loopback.
        "--endpoint-reconciler-type=none",
        f"--secure-port={api_port}",
        "--cert-dir=certs",
        "--token-auth-file=tokens.csv",
        "--authorization-mode=RBAC",
        "--service-account-key-file=service-accounts.key",
        "--service-account-signing-key-file=service-accounts.key",
        "--service-account-issuer=https://kubernetes.default.svc",
        "--service-cluster-ip-range=10.96.0.0/16",
        "--allow-privileged",
        # No controller creates each namespace's default ServiceAccount.
        "--disable-admission-plugins=ServiceAccount",
        "--audit-policy-file=audit-policy.json",
        f"--audit-log-path={server.audit_log}",
    ]
    with running(etcd, directory) as store, running(kube_apiserver, directory) as api:

        def ready():
            for process in (store, api):
                assert process.poll() is None, (directory / f"{process.args[0]}.log").read_text()
            return server.kubectl("get", "--raw=/readyz", check=False).returncode == 0

        wait_for(ready, f"kube-apiserver, whose log is in {directory}")
        yield server


def write_configuration(directory, port):
    token = secrets.token_hex()
    (directory / "tokens.csv").write_text(f"{token},admin,admin,system:masters\n")
    (directory / "service-accounts.key").write_bytes(
        ec.generate_private_key(ec.SECP256R1()).private_bytes(
            serialization.Encoding.PEM, serialization.PrivateFormat.TraditionalOpenSSL, serialization.NoEncryption()
        )
    )
    audit_policy = {
        "apiVersion": "audit.k8s.io/v1",
        "kind": "Policy",
        "omitStages": ["RequestReceived", "ResponseStarted"],
        "rules": [{"level": "None", "users": ["system:apiserver"]}, {"level": "Metadata"}],
    }
    (directory / "audit-policy.json").write_text(json.dumps(audit_policy))
    address = {"server": f"https://127.0.0.1:{port}", "certificate-authority": str(directory / "certs/apiserver.crt")}
    kubeconfig = {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "test", "cluster": address}],
        "users": [{"name": "admin", "user": {"token": token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "admin"}}],
        "current-context": "test",
    }
    (directory / "kubeconfig").write_text(json.dumps(kubeconfig))


def free_ports(count):
    with ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


@contextmanager
def running(command, directory):
    with (
        (directory / f"{command[0]}.log").open("w") as log,
        subprocess.Popen(command, cwd=directory, stdout=log, stderr=log) as process,
    ):
        try:
            yield process
        finally:
            process.kill()
