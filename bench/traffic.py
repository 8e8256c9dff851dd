"""A steady stream of new connections from a pod, to count those that a change loses."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from threading import Thread

from bench.timers import shell_on
from lab.shell import LabError, wait_for

# Ten a second, so five minutes' worth.
_MOST_REQUESTS = 3000
_STEADY_REPLIES = 50
# Each request runs in the background, so that a lost one does not hold up the next. The end of input stops them.
_REQUEST_STEADILY = """
url=$1 page=$2 most=$3 running=$(mktemp)
request() { curl --silent --fail --max-time 2 "$url" | grep -q "$page" && echo answered || echo lost; }
for _ in $(seq "$most"); do
  [ -e "$running" ] || break
  request &
  sleep 0.1
done &
read -r _
rm "$running"
wait
"""


@dataclass
class Traffic:
    outcomes: list[str] = field(default_factory=list)

    @property
    def sent(self) -> int:
        return len(self.outcomes)

    @property
    def lost(self) -> int:
        return self.outcomes.count("lost\n")

    def is_steady_since(self, start: int) -> bool:
        if self.sent >= _MOST_REQUESTS:
            raise LabError(f"the change outlasted {_MOST_REQUESTS} requests")
        return self.outcomes[start:][-_STEADY_REPLIES:] == ["answered\n"] * _STEADY_REPLIES


@contextmanager
def steady_requests(url: str, *, pod: str, page: str) -> Iterator[Traffic]:
    """Counts from a run of replies before the block until another after it, since a ready pod may not serve yet."""
    command = shell_on(pod, _REQUEST_STEADILY, url, page, str(_MOST_REQUESTS))
    everything, counted = Traffic(), Traffic()
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as requests:
        assert requests.stdin
        assert requests.stdout
        listener = Thread(target=everything.outcomes.extend, args=[requests.stdout])
        listener.start()
        try:
            wait_for("steady replies", lambda: everything.is_steady_since(0))
            start = everything.sent
            yield counted
            end = everything.sent
            wait_for("steady replies after the change", lambda: everything.is_steady_since(end))
        finally:
            requests.stdin.close()
            listener.join()
    counted.outcomes = everything.outcomes[start:]
