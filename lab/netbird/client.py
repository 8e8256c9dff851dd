"""A stand-in for NetBird's client: it logs in with a setup key, opens the tunnel and takes over resolv.conf."""

import json
import os
import select
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

from lab.netbird import tunnel

RESOLV_CONF = Path("/etc/resolv.conf")
ORIGINAL = Path("/etc/resolv.conf.original.netbird")


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    # `netbird status` looks for this file, where the real command would find the daemon's socket.
    connected = Path(os.environ["NB_DAEMON_ADDR"].removeprefix("unix://"))
    connected.unlink(missing_ok=True)
    RESOLV_CONF.write_text(ORIGINAL.read_text())  # A container that was killed has left its own.

    url = os.environ["NB_MANAGEMENT_URL"]
    login = {"setup_key": os.environ["NB_SETUP_KEY"], "name": socket.gethostname()}
    with urlopen(f"{url}/client/login", json.dumps(login).encode(), timeout=10) as reply:
        peer = json.load(reply)
    device = tunnel.open_interface([peer["ip"], peer["ipv6"]])
    link = socket.socket(type=socket.SOCK_DGRAM)
    link.connect((urlsplit(url).hostname, urlsplit(url).port))

    RESOLV_CONF.write_text(f"nameserver {tunnel.IPV4[tunnel.RESOLVER]}\n")
    connected.touch()
    print(f"Connected as {peer['ip']}", flush=True)
    while True:
        readable, _, _ = select.select([device, link.fileno()], [], [])
        with suppress(ConnectionRefusedError):  # The network's pod is away.
            if device in readable:
                link.send(peer["id"].encode() + os.read(device, tunnel.MTU))
            if link.fileno() in readable:
                os.write(device, link.recv(tunnel.MTU))


if __name__ == "__main__":
    main()
