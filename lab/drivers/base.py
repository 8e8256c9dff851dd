"""What the lab asks of a driver."""

from typing import Literal, Protocol

from lab.builder import Builder

BaseImage = Literal["busybox", "curl", "haproxy", "python", "sdk"]


class Driver(Protocol):
    builder: Builder

    def start(self) -> None:
        """Start an empty cluster and its registry, and write the admin's and the peer's kubeconfig."""

    def stop(self) -> None:
        """End the cluster and all in it, whatever state it is in."""

    def is_running(self) -> bool: ...

    def address(self) -> str:
        """The node's IPv4 address, which pods and lab/exec both reach."""

    def base_image(self, name: BaseImage) -> str:
        """The name of an image that the builder has or can pull."""

    def push(self, image: str, path: str) -> None:
        """Serve a local image as docker.io/PATH and lab.test/PATH."""

    def set_controllers_paused(self, paused: bool) -> None:
        """Halt or continue kube-controller-manager."""
