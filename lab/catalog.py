"""The lab's images, and the names under which its pods pull them."""

from pathlib import Path

from lab import programs
from lab.builder import RECIPES, Image
from lab.drivers.base import Driver
from lab.paths import CHECKOUT

OPERATOR_REPOSITORY = "lab.test/meshwright"
TAILSCALE_VERSION = "v1.102.5"
PROXY_TAGS = (TAILSCALE_VERSION, "stable", "latest")
RECORDER = RECIPES / "tsrecorder.sh"
ACME_PORT = 8091


def publish_equipment(driver: Driver, server: str, acme_certificate: Path) -> None:
    """Publish every image but the operator's. `server` is the control server's program."""
    build = driver.builder.build
    busybox = driver.base_image("busybox")

    def tailscale(name: str, base: str, program: str = "tailscale") -> str:
        return _tailscale_image(
            driver, name, base, _commands(program) | {"etc/ssl/certs/lab-acme.pem": acme_certificate}
        )

    proxy = tailscale("proxy", busybox)
    api_proxy = Image(
        "api-proxy", RECIPES / "api-proxy.Containerfile", arguments={"BASE": tailscale("tsnet", busybox, "api-proxy")}
    )
    nameserver = Image("nameserver", RECIPES / "nameserver.Containerfile", _commands("nameserver"), {"BASE": busybox})
    recorder = Image("recorder", RECIPES / "programs.Containerfile", {"tsrecorder": RECORDER}, {"BASE": proxy})
    driver.push(busybox, "library/busybox:1.37")
    publish_control_server(driver, server)
    driver.push(tailscale("laptop", driver.base_image("curl")), "laptop:latest")
    for tag in PROXY_TAGS:
        driver.push(proxy, f"tailscale/tailscale:{tag}")
        driver.push(build(api_proxy), f"tailscale/k8s-proxy:{tag}")
    driver.push(build(nameserver), "tailscale/k8s-nameserver:stable")
    driver.push(build(recorder), f"tailscale/tsrecorder:{TAILSCALE_VERSION}")


def publish_predecessor(driver: Driver) -> None:
    base = _tailscale_image(driver, "predecessor-base", driver.base_image("busybox"), _commands("predecessor"))
    image = Image("predecessor", RECIPES / "predecessor.Containerfile", arguments={"BASE": base})
    driver.push(driver.builder.build(image), f"tailscale/k8s-operator:{TAILSCALE_VERSION}")


def publish_control_server(driver: Driver, program: str) -> None:
    image = Image(
        program, RECIPES / "programs.Containerfile", _commands(program), {"BASE": driver.base_image("busybox")}
    )
    driver.push(driver.builder.build(image), f"{program}:latest")


def publish_operator(driver: Driver) -> str:
    """Publish the checkout's operator under OPERATOR_REPOSITORY, and return its tag."""
    rules = (CHECKOUT / ".dockerignore").read_text().splitlines()
    files = {rule[1:]: CHECKOUT / rule[1:] for rule in rules if rule.startswith("!")}
    arguments = {"PYTHON_IMAGE": driver.base_image("python"), "SDK_IMAGE": driver.base_image("sdk")}
    image = driver.builder.build(Image("operator", CHECKOUT / "Dockerfile", files, arguments))
    tag = image.rpartition(":")[2]
    driver.push(image, f"{OPERATOR_REPOSITORY.partition('/')[2]}:{tag}")
    return tag


def _tailscale_image(driver: Driver, name: str, base: str, files: dict[str, Path]) -> str:
    arguments = {"BASE": base, "ACME_DIRECTORY_URL": f"https://{driver.address()}:{ACME_PORT}/dir"}
    return driver.builder.build(Image(name, RECIPES / "tailscale.Containerfile", files, arguments))


def _commands(program: str) -> dict[str, Path]:
    return {"usr/local/bin": programs.install(program) / "bin"}
