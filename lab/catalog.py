"""The lab's images, and the names under which its pods pull them."""

from pathlib import Path

from lab import programs
from lab.builder import RECIPES, Image
from lab.drivers.base import Driver
from lab.paths import CHECKOUT

OPERATOR_REPOSITORY = "lab.test/meshwright"
PROXY_TAGS = ("v1.102.5", "stable", "latest")
ACME_PORT = 8091


def publish_equipment(driver: Driver, server: str, acme_certificate: Path) -> None:
    """Publish every image but the operator's. `server` is the control server's program."""
    build = driver.builder.build
    busybox = driver.base_image("busybox")

    def tailscale(name: str, base: str) -> str:
        files = _commands("tailscale") | {"etc/ssl/certs/lab-acme.pem": acme_certificate}
        arguments = {"BASE": base, "ACME_DIRECTORY_URL": f"https://{driver.address()}:{ACME_PORT}/dir"}
        return build(Image(name, RECIPES / "tailscale.Containerfile", files, arguments))

    proxy = tailscale("proxy", busybox)
    control = build(Image(server, RECIPES / "programs.Containerfile", _commands(server), {"BASE": busybox}))
    driver.push(busybox, "library/busybox:1.37")
    driver.push(control, "control:latest")
    driver.push(tailscale("laptop", driver.base_image("curl")), "laptop:latest")
    for tag in PROXY_TAGS:
        driver.push(proxy, f"tailscale/tailscale:{tag}")


def publish_operator(driver: Driver) -> str:
    """Publish the checkout's operator under OPERATOR_REPOSITORY, and return its tag."""
    rules = (CHECKOUT / ".dockerignore").read_text().splitlines()
    files = {rule[1:]: CHECKOUT / rule[1:] for rule in rules if rule.startswith("!")}
    arguments = {"PYTHON_IMAGE": driver.base_image("python"), "SDK_IMAGE": driver.base_image("sdk")}
    image = driver.builder.build(Image("operator", CHECKOUT / "Dockerfile", files, arguments))
    tag = image.rpartition(":")[2]
    driver.push(image, f"{OPERATOR_REPOSITORY.partition('/')[2]}:{tag}")
    return tag


def _commands(program: str) -> dict[str, Path]:
    return {"usr/local/bin": programs.install(program) / "bin"}
