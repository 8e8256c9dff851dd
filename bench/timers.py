"""Ways to time a change from end to end, for any kind."""

import subprocess
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from bench.results import Sample
from lab.cluster import NAMESPACE
from lab.shell import LabError

_STAGGER_SECONDS = 4
_REPLY_PATIENCE_SECONDS = 120
# It says when it has begun, so that the start of `kubectl exec` is not on the clock. It pings first, outside the
# tunnel: a packet sent before the proxy listens loses WireGuard's handshake, which is repeated only after 5 s.
_FETCH_UNTIL_REPLY = """
echo trying
until tailscale ping -c 1 --timeout 100ms --until-direct=false "$1" >/dev/null 2>&1; do sleep 0.05; done
until curl --silent --fail --output /dev/null --connect-timeout 0.2 "$2"; do sleep 0.05; done
echo replied
"""


def timed(action: Callable[[], object]) -> Sample:
    started = time.monotonic()
    action()
    return Sample(value=time.monotonic() - started)


def until_first_reply(url: str, create: Callable[[], object]) -> Sample:
    """Time from `create` until the laptop has fetched the URL."""
    host = urlsplit(url).hostname or ""
    fetch = ("timeout", str(_REPLY_PATIENCE_SECONDS), "sh", "-c", _FETCH_UNTIL_REPLY, "sh", host, url)
    command = ("kubectl", "exec", "--namespace", NAMESPACE, "laptop", "--", *fetch)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as laptop:

        def hear(word: str, otherwise: str) -> None:
            if not laptop.stdout or laptop.stdout.readline().strip() != word:
                raise LabError(otherwise)

        def create_and_wait() -> None:
            create()
            hear("replied", f"the laptop got no reply from {url} in {_REPLY_PATIENCE_SECONDS} s")

        hear("trying", "cannot run curl on the laptop")
        return timed(create_and_wait)


def staggered(edit: Callable[[str], None], names: Sequence[str]) -> list[Sample]:
    """Time an edit of each object, a few seconds apart: quick edits never meet, and slow ones wait side by side."""

    def in_turn(turn: int, name: str) -> Sample:
        time.sleep(turn * _STAGGER_SECONDS)
        return timed(lambda: edit(name))

    with ThreadPoolExecutor(len(names)) as pool:
        return list(pool.map(in_turn, range(len(names)), names))
