"""The operator's own settings. They hold no credentials, so roles may see them."""

import re
from collections.abc import Mapping
from ipaddress import ip_network
from typing import Literal, TypedDict

from .inputs import InvalidInputError, parse_boolean, parse_list, parse_tags, parse_url, tidy_name

_API_PROXY_IMAGE = "tailscale/k8s-proxy:v1.102.5"
_FIREWALL_MODES = ("auto", "iptables", "nftables")


class Settings(TypedDict):
    namespace: str
    control: Literal["tailscale", "headscale"]
    login_url: str | None
    image: str
    api_proxy_image: str
    api_proxy_group: str
    """The name of the group that the Helm values ask for, if they do."""
    api_proxy_mode: str
    pull_secrets: list[str]
    tags: list[str]
    firewall_mode: str
    priority_class: str
    default_class: str
    default_load_balancer: bool
    ingress_class: str
    cluster_domain: str
    ipv6_pods: bool
    """Whether a pod's first address is IPv6, going by the operator's own."""
    service_account: str
    poll_seconds: int
    approved_ranges: list[str]
    adopt_at_once: int
    """How many of the StatefulSets of Tailscale's operator may restart at a time. 0 for all."""
    corefile: str
    """CoreDNS's ConfigMap as namespace/name, if the chart lets us edit it."""


def parse_settings(environ: Mapping[str, str], resolv_conf: str = "") -> Settings:
    def read(name: str) -> str:
        return environ.get(name, "").strip()

    def required(name: str) -> str:
        if not read(name):
            raise InvalidInputError(name, "is not set")
        return read(name)

    def number(name: str, default: int) -> int:
        if read(name) and not read(name).isdecimal():
            raise InvalidInputError(name, "must be a whole number")
        return int(read(name) or default)

    firewall_mode = read("PROXY_FIREWALL_MODE").lower() or "auto"
    if firewall_mode not in _FIREWALL_MODES:
        raise InvalidInputError("PROXY_FIREWALL_MODE", f"must be one of {', '.join(_FIREWALL_MODES)}")
    url_name = "HEADSCALE_URL" if read("HEADSCALE_URL") else "OPERATOR_LOGIN_SERVER"
    return Settings(
        namespace=required("OPERATOR_NAMESPACE"),
        control="headscale" if read("HEADSCALE_URL") else "tailscale",
        login_url=parse_url(url_name, read(url_name)) if read(url_name) else None,
        image=required("PROXY_IMAGE"),
        api_proxy_image=read("K8S_PROXY_IMAGE") or _API_PROXY_IMAGE,
        api_proxy_group=read("API_PROXY_GROUP"),
        api_proxy_mode=read("API_PROXY_MODE"),
        pull_secrets=parse_list(read("PROXY_IMAGE_PULL_SECRETS")),
        tags=parse_tags("PROXY_TAGS", read("PROXY_TAGS")) or ["tag:k8s"],
        firewall_mode=firewall_mode,
        priority_class=read("PROXY_PRIORITY_CLASS_NAME"),
        default_class=tidy_name(read("PROXY_DEFAULT_CLASS")),
        default_load_balancer=parse_boolean("OPERATOR_DEFAULT_LOAD_BALANCER", read("OPERATOR_DEFAULT_LOAD_BALANCER")),
        ingress_class=read("OPERATOR_INGRESS_CLASS_NAME") or "tailscale",
        cluster_domain=_cluster_domain(resolv_conf),
        ipv6_pods=":" in read("POD_IP"),
        service_account=read("OPERATOR_SERVICE_ACCOUNT_NAME"),
        poll_seconds=max(number("MESHWRIGHT_POLL_SECONDS", 60), 1),
        approved_ranges=_ranges(read("MESHWRIGHT_APPROVE_ROUTES")),
        adopt_at_once=number("MESHWRIGHT_ADOPT_AT_ONCE", 3),
        corefile=read("COREDNS_CONFIG_MAP"),
    )


def _ranges(text: str) -> list[str]:
    try:
        return [str(ip_network(one)) for one in parse_list(text)]
    except ValueError as error:
        raise InvalidInputError(
            "Helm value connectors.approveRoutes", f"{error}; write ranges like 10.0.0.0/8"
        ) from None


def _cluster_domain(resolv_conf: str) -> str:
    """kubelet puts svc.<domain> second on every pod's search path."""
    found = re.search(r"^search\s+\S+\s+svc\.(\S+)", resolv_conf, re.MULTILINE)
    return found[1].rstrip(".") if found else "cluster.local"
