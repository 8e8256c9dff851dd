"""Starts the NetBird stand-ins in a running lab, beside its control server."""

import secrets
from importlib.metadata import version

from lab.builder import RECIPES, Image
from lab.cluster import NAMESPACE, apply_manifest, kubectl, read_secret, write_secret
from lab.drivers.base import Driver
from lab.paths import EXEC, LAB
from lab.shell import step, succeeds

ADMIN_SECRET = "netbird-admin"
ROUTER_NAMESPACES = ("netbird", "netbird-second")
PORT, NODE_PORT = 8080, 30080
CLIENT_REPOSITORY = "lab.test/netbird"
FORWARDER = "haproxy:2.6"


def start(driver: Driver) -> dict[str, object]:
    """Return the Helm values with which the operator uses them. The account is kept unless their sources changed."""
    with step("Starting the NetBird stand-ins"):
        tag = publish_images(driver)
        if not succeeds(EXEC, "kubectl", "get", "--namespace", NAMESPACE, "secret", ADMIN_SECRET):
            tokens = {name: f"nbp_{secrets.token_hex(18)}" for name in ("token", "operator-token")}
            write_secret(ADMIN_SECRET, tokens | {"url": f"http://{driver.address()}:{NODE_PORT}"})
        image, token = f"{CLIENT_REPOSITORY}:{tag}", read_secret(ADMIN_SECRET, "operator-token")
        apply_manifest("netbird.yaml", image=image, token=token, port=PORT, node_port=NODE_PORT)
        kubectl("rollout", "status", "--namespace", NAMESPACE, "deployment/netbird", "--timeout=120s")
    return {
        "enabled": True,
        "managementURL": f"http://netbird.{NAMESPACE}.svc.cluster.local:{PORT}",
        "namespaces": ROUTER_NAMESPACES,
        "clientImage": image,
        "forwarderImage": FORWARDER,
    }


def publish_images(driver: Driver) -> str:
    """Publish the forwarder's image and the stand-ins', and return the tag of the latter."""
    driver.push(driver.base_image("haproxy"), f"library/{FORWARDER}")
    files = {"opt/lab/netbird": LAB / "netbird", "usr/local/bin/netbird": RECIPES / "netbird.sh"}
    arguments = {
        "BASE": driver.base_image("python"),
        "BUSYBOX": driver.base_image("busybox"),
        "PACKAGES": " ".join(f"{name}=={version(name)}" for name in ("dnspython", "pydantic")),
    }
    image = driver.builder.build(Image("netbird", RECIPES / "netbird.Containerfile", files, arguments))
    tag = image.rpartition(":")[2]
    driver.push(image, f"{CLIENT_REPOSITORY.partition('/')[2]}:{tag}")
    return tag
