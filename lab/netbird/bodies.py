"""The request bodies of NetBird's REST API. Like its server, they read a missing field or a null as a zero value."""

import re
from ipaddress import IPv4Address, IPv6Address, ip_network
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

DOMAIN = r"^(\*\.)?([A-Za-z0-9_]([A-Za-z0-9_-]{0,61}[A-Za-z0-9])?\.)*[A-Za-z0-9]([A-Za-z0-9-]{0,61}[A-Za-z0-9])?$"


class Body(BaseModel):
    model_config = ConfigDict(strict=True)

    @model_validator(mode="before")
    @classmethod
    def _drop_nulls(cls, body: Any) -> Any:
        return {key: value for key, value in body.items() if value is not None} if isinstance(body, dict) else body


class Member(Body):
    id: str
    type: Literal["host", "subnet", "domain", "peer"]


class Group(Body):
    name: str = Field(min_length=1)
    peers: list[str] = []
    resources: list[Member] = []


class NewSetupKey(Body):
    name: str = Field(min_length=1)
    type: Literal["one-off", "reusable"]
    expires_in: int = Field(0, ge=0)
    auto_groups: list[str] = []
    usage_limit: int = 0
    ephemeral: bool = False
    allow_extra_dns_labels: bool = False


class SetupKeyChange(Body):
    revoked: bool = False
    auto_groups: list[str]


class Network(Body):
    name: str = ""
    description: str = ""


class Router(Body):
    peer: str = ""
    peer_groups: list[str] = []
    metric: int = Field(ge=1, le=9999)
    masquerade: bool = False
    enabled: bool = False


class Resource(Body):
    name: str = ""
    description: str = ""
    address: str
    enabled: bool = False
    groups: list[str] = []

    def stored(self) -> dict[str, Any]:
        """An address comes back as a prefix, and gives the resource its type."""
        fields = self.model_dump(exclude={"groups"})
        try:
            network = ip_network(self.address, strict=False)
        except ValueError:
            return fields | {"type": "domain"}
        return fields | {"address": str(network), "type": "host" if network.num_addresses == 1 else "subnet"}

    @model_validator(mode="after")
    def _check_address(self) -> Self:
        if self.stored()["type"] == "domain" and not re.match(DOMAIN, self.address):
            raise ValueError("not an address, a subnet or a domain")
        return self


class Zone(Body):
    name: str = Field(min_length=1, max_length=255)
    domain: str = Field(pattern=DOMAIN)
    enabled: bool = True
    enable_search_domain: bool = False
    distribution_groups: list[str] = Field(min_length=1)


class Record(Body):
    name: str = Field(pattern=DOMAIN)
    type: Literal["A", "AAAA", "CNAME"]
    content: str = Field(min_length=1, max_length=255)
    ttl: int = Field(0, ge=0)

    @model_validator(mode="after")
    def _check_content(self) -> Self:
        if self.type != "CNAME":
            (IPv4Address if self.type == "A" else IPv6Address)(self.content)
        return self


class Login(Body):
    """Not NetBird's: the real client logs in over gRPC."""

    setup_key: str
    name: str
