"""The lab's NetBird pod: the fake API, and behind the tunnel a network that only logged-in peers reach."""

import os
import select
import socket
import threading
from functools import partial

import dns.message

from lab.netbird import hosts, tunnel
from lab.netbird.api import Api, http_server

ZONE = "corp.example"
WIKI = f"wiki.{ZONE}"


def main() -> None:
    api, port = Api(os.environ["TOKEN"], os.environ["ADMIN_TOKEN"]), int(os.environ["PORT"])
    _add_zone(api)
    numbers = (tunnel.RESOLVER, *tunnel.HOSTS)
    device = tunnel.open_interface(network[number] for network in (tunnel.IPV4, tunnel.IPV6) for number in numbers)
    link = socket.socket(type=socket.SOCK_DGRAM)
    link.bind(("", port))
    for server in (
        hosts.TcpServer(("", 80), hosts.Page),
        hosts.TcpServer(("", 7), hosts.Echo),
        hosts.name_server(str(tunnel.IPV4[tunnel.RESOLVER]), partial(_resolve, api)),
        http_server(api, "", port),
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
    _relay(api, device, link)


def _add_zone(api: Api) -> None:
    body = {"name": ZONE, "domain": ZONE, "distribution_groups": [api.account.everyone]}
    zone = api.admin("POST", "/api/dns/zones", body)
    record = {"name": WIKI, "type": "A", "content": str(tunnel.IPV4[tunnel.HOSTS[0]]), "ttl": 300}
    api.admin("POST", f"/api/dns/zones/{zone['id']}/records", record)


def _resolve(api: Api, query: dns.message.Message) -> dns.message.Message:
    with api.lock:
        records = api.account.records.where(name=hosts.name_in(query))
    return hosts.respond(query, [record["content"] for record in records if record["type"] != "CNAME"])


def _relay(api: Api, device: int, link: socket.socket) -> None:
    endpoints: dict[str, tuple[str, int]] = {}
    while True:
        readable, _, _ = select.select([device, link.fileno()], [], [])
        if link.fileno() in readable:
            frame, endpoint = link.recvfrom(tunnel.ID_LENGTH + tunnel.MTU)
            if peer := api.account.peers.get(frame[: tunnel.ID_LENGTH].decode(errors="replace")):
                endpoints[peer["ip"]] = endpoints[peer["ipv6"]] = endpoint
                os.write(device, frame[tunnel.ID_LENGTH :])
        if device in readable:
            packet = os.read(device, tunnel.MTU)
            if tunnel.destination(packet) in endpoints:
                link.sendto(packet, endpoints[tunnel.destination(packet)])


if __name__ == "__main__":
    main()
