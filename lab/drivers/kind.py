"""A kind cluster, for Linux machines with Docker. Untested."""

import json

import yaml

from lab import programs
from lab.builder import Builder
from lab.drivers.base import BaseImage
from lab.paths import BIN, CONFIG, KUBECONFIG, PEER
from lab.shell import render, run, succeeds

CLUSTER = "meshwright"
NODE = f"{CLUSTER}-control-plane"
REGISTRY = f"{CLUSTER}-registry"
REGISTRY_PORT = 5001
BASE_IMAGES: dict[BaseImage, str] = {
    "busybox": "docker.io/library/busybox:1.37",
    "curl": "docker.io/curlimages/curl:8.16.0",
    "haproxy": "docker.io/library/haproxy:2.6",
    "python": "docker.io/library/python:3.12-slim",
    "sdk": "quay.io/operator-framework/ansible-operator:v1.42.3",
}


class KindDriver:
    builder = Builder(("docker",))

    def start(self) -> None:
        programs.install("kind")
        config = render(CONFIG / "kind/cluster.yaml", config=CONFIG, registry_port=REGISTRY_PORT)
        run(
            BIN / "kind", "create", "cluster", "--name", CLUSTER, "--config=-", "--kubeconfig", KUBECONFIG, stdin=config
        )
        # In the node's network, containerd finds it on loopback as it does with the native driver.
        run("docker", "run", "--detach", "--name", REGISTRY, "--network", f"container:{NODE}", "registry:2")

        kubeconfig = yaml.safe_load(KUBECONFIG.read_text())
        kubeconfig["users"][0]["user"] |= {"as": "peer", "as-groups": ["system:masters"]}
        (PEER / "kubeconfig").write_text(json.dumps(kubeconfig))

    def stop(self) -> None:
        for container in (REGISTRY, NODE):
            if succeeds("docker", "container", "inspect", container):
                run("docker", "rm", "--force", "--volumes", container)

    def is_running(self) -> bool:
        return all(succeeds("docker", "exec", container, "true") for container in (NODE, REGISTRY))

    def address(self) -> str:
        return run("docker", "inspect", "--format", "{{.NetworkSettings.Networks.kind.IPAddress}}", NODE).strip()

    def base_image(self, name: BaseImage) -> str:
        image = BASE_IMAGES[name]
        if not succeeds("docker", "image", "inspect", image):
            run("docker", "pull", image)
        return image

    def push(self, image: str, path: str) -> None:
        name = f"127.0.0.1:{REGISTRY_PORT}/{path}"
        run("docker", "tag", image, name)
        run("docker", "push", name)

    def set_controllers_paused(self, paused: bool) -> None:
        # A stopped process would fail its liveness probe, so the static pod is put aside instead.
        active = "/etc/kubernetes/manifests/kube-controller-manager.yaml"
        aside = "/etc/kubernetes/kube-controller-manager.yaml"
        source, destination = (active, aside) if paused else (aside, active)
        if succeeds("docker", "exec", NODE, "test", "-e", source):
            run("docker", "exec", NODE, "mv", source, destination)
