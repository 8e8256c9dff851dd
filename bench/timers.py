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
_REPLY_PATIENCE_SECONDS = 240
# It says when it has begun, so that the start of `kubectl exec` is not on the clock. The laptop pings first, outside
# the tunnel: a packet sent before the proxy listens loses WireGuard's handshake, which is repeated only after 5 s.
# `tailscale ping` sleeps for a second after a pong, so it runs in the background.
_FETCH_UNTIL_REPLY = """
host=$1 page=$2
shift 2
echo trying
if [ "$(hostname)" = laptop ]; then
  until (tailscale ping -c 1 --timeout 100ms "$host" 2>&1 &) | grep -q pong; do sleep 0.05; done
fi
for url; do
  until curl --silent --fail --connect-timeout 0.2 --max-time 1 "$url" | grep -q "$page"; do sleep 0.05; done
done
echo replied
"""


class NoReplyError(LabError):
    def __init__(self, message: str, waited: float) -> None:
        super().__init__(message)
        self.waited = waited


def timed(action: Callable[[], object]) -> Sample:
    started = time.monotonic()
    action()
    return Sample(value=time.monotonic() - started)


def until_reply(url: str, change: Callable[[], object], *, pod: str = "laptop", page: str = "backend") -> Sample:
    """Time from `change` until the pod has fetched the URL, and found the word `page` in it."""
    return until_replies([url], change, pod=pod, page=page)


def until_replies(
    urls: Sequence[str], change: Callable[[], object], *, pod: str, page: str, patience: int = _REPLY_PATIENCE_SECONDS
) -> Sample:
    """The pod tries one URL at a time, so that many cost no more CPU while it waits than one."""
    command = shell_on(pod, _FETCH_UNTIL_REPLY, urlsplit(urls[0]).hostname or "", page, *urls, seconds=patience)
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, text=True) as fetching:

        def hears(word: str) -> bool:
            return fetching.stdout is not None and fetching.stdout.readline().strip() == word

        if not hears("trying"):
            raise LabError(f"cannot run curl on the {pod}")
        started = time.monotonic()
        change()
        replied, waited = hears("replied"), time.monotonic() - started
    if not replied:
        raise NoReplyError(f"the {pod} got no reply from {urls[-1]} in {waited:.0f} s", waited)
    return Sample(value=waited)


def shell_on(pod: str, script: str, *arguments: str, seconds: int = 600) -> tuple[str, ...]:
    """The command that runs a script in one of the lab's pods, for so long at most."""
    shell = ("timeout", str(seconds), "sh", "-c", script, "sh", *arguments)
    return ("kubectl", "exec", "--stdin", "--namespace", NAMESPACE, pod, "--", *shell)


def staggered(edit: Callable[[str], Sample], names: Sequence[str]) -> list[Sample]:
    """Edit each object, a few seconds apart: quick edits never meet, and slow ones wait side by side."""

    def in_turn(turn: int, name: str) -> Sample:
        time.sleep(turn * _STAGGER_SECONDS)
        return edit(name)

    with ThreadPoolExecutor(len(names)) as pool:
        return list(pool.map(in_turn, range(len(names)), names))
