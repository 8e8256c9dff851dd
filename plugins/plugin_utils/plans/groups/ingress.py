"""An ingress group: its serve config and forwarding rules, and what each replica may advertise."""

from functools import partial

from ..class_options import is_userspace
from ..lenient import json_field, parse_json
from ..names import Json
from ..serve import NO_CERTIFICATES, NO_HTTPS, serialize_serve, serve_config
from ..tailscaled import FORWARDS_FILE, address_mappings
from .certificates import Certificates
from .fleet import Fleet, Host, Routing, dns_suffix
from .records import Entry, dump

SERVE_FILE = "serve-config.json"


def route_ingress(fleet: Fleet) -> Routing:
    routing, suffix = Routing(lines=fleet.admit(partial(_objection, fleet))), dns_suffix(fleet.seen)
    entries = {
        key: entry
        for key, line in routing.lines.items()
        if (entry := line["record"]["entry"]) and entry["type"] != "egress"
    }
    loaded = {host.ordinal: _loaded(host) for host in fleet.hosts}
    certificates = Certificates(
        fleet,
        {entry["hostname"]: fleet.member_labels(key) for key, entry in entries.items() if entry["type"] == "web"},
        issuing={name.removeprefix("svc:") for name in loaded.get(0, ())},
    )
    sites, forwards, able = {}, {}, set()
    for key, entry in entries.items():
        hostname, line = entry["hostname"], routing.lines[key]
        line["address"] = f"{hostname}.{suffix}" if suffix else ""
        if entry["type"] == "forward":
            forwards[f"svc:{hostname}"] = address_mappings(entry["addresses"], entry["cluster_ips"])
            able |= {f"svc:{hostname}"} if entry["has_backend"] else set()
        elif entry["proxies"] and certificates.has_place(hostname) and not certificates.must_start_over(hostname):
            sites[f"svc:{hostname}"] = serve_config(entry["proxies"], entry["plain"], host=line["address"])
            line["certified"] = certificates.is_issued(hostname)
            able |= {f"svc:{hostname}"} if line["certified"] or entry["plain"] else set()
            if not line["certified"] and any(host.state["https_name"] == NO_HTTPS for host in fleet.hosts):
                line["problem"] = line["problem"] or NO_CERTIFICATES
    routing.files = {SERVE_FILE: serialize_serve({"Services": sites}), FORWARDS_FILE: dump(forwards)}
    routing.before, routing.last = certificates.provide(), certificates.follow_up()

    config = sites | forwards
    for host in fleet.hosts:
        # An earlier version of an entry will do, or each edit would withdraw the Service for a moment.
        advertise(routing, host, sorted(able & loaded[host.ordinal].keys()))
        if loaded[host.ordinal] != config:
            routing.lagging.add(host.ordinal)
    offered = {host.ordinal: advertised_by(host) for host in fleet.hosts}
    for key, entry in entries.items():
        name = f"svc:{entry['hostname']}"
        current = [ordinal for ordinal, echo in loaded.items() if name in able and echo.get(name) == config[name]]
        routing.lines[key]["serving"] = sum(name in offered[ordinal] for ordinal in current)
    return routing


def advertise(routing: Routing, host: Host, services: list[str]) -> None:
    routing.advertised[host.ordinal] = services
    if advertised_by(host) != set(services):
        routing.lagging.add(host.ordinal)


def advertised_by(host: Host) -> set[str]:
    return set(host.state["prefs"]["services"] if host.state["prefs"] else ())


def served_by(host: Host) -> Json:
    return json_field(parse_json(host.state["serving"], dict), "Services", dict)


def _objection(fleet: Fleet, entry: Entry) -> str:
    if entry["type"] == "forward" and is_userspace(fleet.seen["proxy_class"] or {}):
        return "a Service in a group needs the kernel, but its class sets spec.tailscale.userspace; leave the group"
    return "it is an ingress group" if entry["type"] == "egress" else ""


def _loaded(host: Host) -> Json:
    """The serve config outlives a pod. The HTTPS name does not, and is written once this pod has loaded one."""
    sites = served_by(host) if host.state["https_name"] else {}
    return sites | json_field(parse_json(host.state["echo"], dict), "configs", dict)
