"""Real Kubernetes programs in Linux namespaces with no route out. Needs root and Debian's packages."""

import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import suppress
from itertools import product
from pathlib import Path

from lab import certificates, programs
from lab.builder import RECIPES, Builder, Image
from lab.drivers.base import BaseImage
from lab.drivers.rootfs import rootfs_image
from lab.paths import AUDIT_LOG, BIN, CACHE, CHECKOUT, CONFIG, KUBECONFIG, LOGS, PEER, RUN
from lab.shell import LabError, render, run, succeeds, wait_for

# Outside 10.0.0.0/8, so that no route that a test advertises covers control, DERP or DNS.
ADDRESS = "172.30.0.1"
# apt takes netavark as optional, but an image store that has once seen it cannot do without.
DEBIAN_PACKAGES = (
    *("buildah", "netavark", "containerd", "runc", "docker-registry"),
    *("conntrack", "curl", "iproute2", "nftables"),
)
PID_FILE = RUN / "node.pid"
LOCK_FILE = RUN / "node.lock"
NODE_CONFIG = RUN / "node"
# In a mount namespace of its own, because it leaves the layers of earlier stages mounted.
BUILDAH = (
    *("unshare", "--mount", "buildah", "--storage-driver=overlay"),
    *("--root", CACHE / "buildah/root", "--runroot", CACHE / "buildah/run"),
)


class NativeDriver:
    builder = Builder(BUILDAH, ("--layers", "--network=host", "--pull-never"))

    def start(self) -> None:
        if os.geteuid() != 0:
            raise LabError("the native driver needs root; run as root, or start Docker for DRIVER=kind")
        programs.install_debian_packages(DEBIAN_PACKAGES)
        programs.install("etcd")
        network = programs.install("network")
        _write_configuration(cni_plugins=network / "lib/cni")
        base = {"BASE": self.base_image("busybox")}
        pause = Image("pause", RECIPES / "pause.Containerfile", arguments=base)
        coredns = Image("coredns", RECIPES / "programs.Containerfile", {"coredns": network / "bin/coredns"}, base)
        images = {image.name: self.builder.build(image) for image in (pause, coredns)}
        _start_node()
        self._wait_for("the registry", "curl", "--fail", "--noproxy", "*", "http://127.0.0.1:5000/v2/")
        for name, image in images.items():
            self.push(image, f"{name}:latest")
        kubectl = (BIN / "kubectl", "--kubeconfig", KUBECONFIG)
        self._wait_for("the node", *kubectl, "wait", "node/node", "--for=condition=Ready", "--timeout=1s")
        run(*_enter(), *kubectl, "create", "--filename", NODE_CONFIG / "coredns.yaml")

    def stop(self) -> None:
        if self.is_running():
            # The node's first process takes its PID namespace with it. The others here came through lab/exec.
            for pid in _processes_in_network():
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
            wait_for("the node to end", lambda: not self.is_running())
        wait_for("the containers to end", _remove_cgroups)

    def is_running(self) -> bool:
        return LOCK_FILE.exists() and not succeeds("flock", "--shared", "--nonblock", LOCK_FILE, "true")

    def address(self) -> str:
        return ADDRESS

    def base_image(self, name: BaseImage) -> str:
        return self.builder.build(rootfs_image(name))

    def push(self, image: str, path: str) -> None:
        run(*_enter(), *BUILDAH, "push", "--quiet", "--tls-verify=false", image, f"docker://127.0.0.1:5000/{path}")

    def set_controllers_paused(self, paused: bool) -> None:
        for pid in _processes_in_network():
            with suppress(FileNotFoundError):
                if Path(f"/proc/{pid}/exe").readlink().name == "kube-controller-manager":
                    os.kill(pid, signal.SIGSTOP if paused else signal.SIGCONT)

    def _wait_for(self, what: str, *probe: str | Path) -> None:
        def answers() -> bool:
            if not self.is_running():
                raise LabError(f"the node ended: {(LOGS / 'node.log').read_text().strip()}")
            return succeeds(*_enter(), *probe)

        wait_for(what, answers)


def _write_configuration(cni_plugins: Path) -> None:
    NODE_CONFIG.mkdir()
    values = {"address": ADDRESS, "cache": CACHE, "run": RUN, "config": CONFIG, "audit_log": AUDIT_LOG}
    for template in (CONFIG / "native").iterdir():
        (NODE_CONFIG / template.name).write_text(render(template, **values, cni_plugins=cni_plugins))
    certificates.write_self_signed(NODE_CONFIG / "apiserver.crt", NODE_CONFIG / "apiserver.key", ADDRESS, "10.96.0.1")

    users = []
    for user, kubeconfig in (("admin", KUBECONFIG), ("peer", PEER / "kubeconfig")):
        token = secrets.token_hex()
        users.append(f"{token},{user},{user},system:masters\n")
        kubeconfig.touch(mode=0o600)
        kubeconfig.write_text(json.dumps(_kubeconfig(token)))
    (NODE_CONFIG / "tokens.csv").write_text("".join(users))


def _kubeconfig(token: str) -> dict[str, object]:
    cluster = {"server": f"https://{ADDRESS}:6443", "certificate-authority": str(NODE_CONFIG / "apiserver.crt")}
    return {
        "apiVersion": "v1",
        "kind": "Config",
        "clusters": [{"name": "lab", "cluster": cluster}],
        "users": [{"name": "lab", "user": {"token": token}}],
        "contexts": [{"name": "lab", "context": {"cluster": "lab", "user": "lab"}}],
        "current-context": "lab",
    }


def _start_node() -> None:
    """Leave the node running in a session of its own. It holds LOCK_FILE for as long as it lives."""
    unshare = ("unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc")
    with (LOGS / "node.log").open("w") as log:
        node = subprocess.Popen(
            ("flock", "--no-fork", LOCK_FILE, *unshare, sys.executable, "-m", "lab.drivers.node", NODE_CONFIG),
            cwd=CHECKOUT,
            env={"PATH": f"{BIN}:/usr/sbin:/usr/bin:/sbin:/bin", "MESHWRIGHT_CACHE": str(CACHE)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
    PID_FILE.write_text(f"{node.pid}\n")
    wait_for("the node's namespaces", lambda: node.poll() is not None or _network(node.pid) != _network(os.getpid()))


def _enter() -> tuple[str, ...]:
    return ("nsenter", "--target", PID_FILE.read_text().strip(), "--net", "--")


def _network(pid: int) -> Path | None:
    try:
        return Path(f"/proc/{pid}/ns/net").readlink()
    except OSError:
        return None


def _processes_in_network() -> list[int]:
    network = _network(int(PID_FILE.read_text()))
    if network in (None, _network(1)):  # Never the machine's own network, whatever the file says.
        return []
    pids = (int(entry.name) for entry in Path("/proc").glob("[0-9]*"))
    return [pid for pid in pids if pid != os.getpid() and _network(pid) == network]


def _remove_cgroups() -> bool:
    """Remove the cgroups of killed containers, on which the next kubelet would hang. False while any is in use."""
    containers = RUN.glob("containerd/io.containerd.runtime.v2.task/k8s.io/*")
    try:
        for container, hierarchy in product(containers, ("", "*/")):  # cgroup v2 and v1
            for cgroup in Path("/sys/fs/cgroup").glob(f"{hierarchy}k8s.io/{container.name}"):
                cgroup.rmdir()
    except OSError:
        return False
    return True
