"""The operator's NetBird settings. They hold no credentials."""

from collections.abc import Mapping
from typing import TypedDict

from ..inputs import InvalidInputError, parse_list, parse_url


class NetBirdSettings(TypedDict):
    url: str
    namespaces: list[str]
    """Where routers and setup keys may live."""
    client_image: str
    forwarder_image: str


def parse_netbird_settings(environ: Mapping[str, str]) -> NetBirdSettings:
    def required(name: str) -> str:
        if not (value := environ.get(name, "").strip()):
            raise InvalidInputError(name, "is not set")
        return value

    return NetBirdSettings(
        # The API's own address is often given for the server's.
        url=parse_url("NETBIRD_MANAGEMENT_URL", required("NETBIRD_MANAGEMENT_URL")).removesuffix("/api"),
        namespaces=parse_list(required("NETBIRD_NAMESPACES")),
        client_image=required("NETBIRD_CLIENT_IMAGE"),
        forwarder_image=required("NETBIRD_FORWARDER_IMAGE"),
    )
