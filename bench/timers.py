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
# It says when it has begun, so that the start of `kubectl exec` is not on the clock. The laptop pings first, outside
# the tunnel: a packet sent before the proxy listens loses WireGuard's handshake, which is repeated only after 5 s.
# `tailscale ping` sleeps for a second after a pong, so it runs in the background.
_FETCH_UNTIL_REPLY = """
host=$1 url=$2 page=$3
echo trying
if [ "$(hostname)" = laptop ]; then
  until (tailscale ping -c 1 --timeout 100ms "$host" 2>&1 &) | grep -q pong; do sleep 0.05; done
fi
until curl --silent --fail --connect-timeout 0.2 --max-time 1 "$url" | grep -q "$page"; do sleep 0.05; done
echo replied
"""


def timed(action: Callable[[], object]) -> Sample:
    started = time.monotonic()
    action()
    return Sample(value=time.monotonic() - started)


def until_reply(url: str, change: Callable[[], object], *, pod: str = "laptop", page: str = "backend") -> Sample:
    """Time from `change` until the pod has fetched the URL, and found the word `page` in it."""
    host = urlsplit(url).hostname or ""
    fetch = ("timeout", str(_REPLY_PATIENCE_SECONDS), "sh", "-c", _FETCH_UNTIL_REPLY, "sh", host, url, page)
    command = ("kubectl", "exec", "--namespace", NAMESPACE, pod, "--", *fetch)
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as fetching:

        def hear(word: str, otherwise: str) -> None:
            if not fetching.stdout or fetching.stdout.readline().strip() != word:
                raise LabError(otherwise)

        def change_and_wait() -> None:
            change()
            hear("replied", f"the {pod} got no reply from {url} in {_REPLY_PATIENCE_SECONDS} s")

        hear("trying", f"cannot run curl on the {pod}")
        return timed(change_and_wait)


def staggered(edit: Callable[[str], Sample], names: Sequence[str]) -> list[Sample]:
    """Edit each object, a few seconds apart: quick edits never meet, and slow ones wait side by side."""

    def in_turn(turn: int, name: str) -> Sample:
        time.sleep(turn * _STAGGER_SECONDS)
        return edit(name)

    with ThreadPoolExecutor(len(names)) as pool:
        return list(pool.map(in_turn, range(len(names)), names))
