"""What the hosts of the stand-in network serve: names, a page, and an echo."""

import socket
import socketserver
from collections.abc import Callable
from contextlib import suppress
from http.server import BaseHTTPRequestHandler
from ipaddress import IPv6Address
from typing import Any

import dns.message
import dns.rcode
import dns.rdatatype
import dns.rrset

Answer = Callable[[dns.message.Message], dns.message.Message | None]


class TcpServer(socketserver.ThreadingTCPServer):
    """Listens on every address of both families."""

    address_family = socket.AF_INET6
    allow_reuse_address = daemon_threads = True
    request_queue_size = 1024


class Page(BaseHTTPRequestHandler):
    """Names the address that was called. The reply has no length, so a client sees its end only if EOF is relayed."""

    def do_GET(self) -> None:
        address = IPv6Address(self.connection.getsockname()[0])
        self.send_response(200)
        self.end_headers()
        self.wfile.write(f"Hello from {address.ipv4_mapped or address}\n".encode())

    def log_message(self, format: str, *arguments: Any) -> None:
        """A benchmark's requests would fill the log."""


class Echo(socketserver.BaseRequestHandler):
    """Returns what it gets, and says goodbye once the client has half-closed."""

    def handle(self) -> None:
        with suppress(ConnectionError):
            while data := self.request.recv(65536):
                self.request.sendall(data)
            self.request.sendall(b"Goodbye\n")


def name_server(address: str, answer: Answer) -> socketserver.UDPServer:
    class Handler(socketserver.BaseRequestHandler):
        def handle(self) -> None:
            packet, link = self.request
            if response := answer(dns.message.from_wire(packet)):
                link.sendto(response.to_wire(), self.client_address)

    return socketserver.UDPServer((address, 53), Handler)


def name_in(query: dns.message.Message) -> str:
    return query.question[0].name.to_text(omit_final_dot=True).lower()


def respond(query: dns.message.Message, addresses: list[str]) -> dns.message.Message:
    """Answer for a name that has these addresses. Without any, it does not exist."""
    response, question = dns.message.make_response(query), query.question[0]
    matching = [address for address in addresses if (":" in address) == (question.rdtype == dns.rdatatype.AAAA)]
    if matching:
        response.answer.append(dns.rrset.from_text_list(question.name, 300, "IN", question.rdtype, matching))
    if not addresses:
        response.set_rcode(dns.rcode.NXDOMAIN)
    return response
