"""What an operator asks of the API server, from the lab's audit log."""

import json
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from bench.api import Json
from lab.chart import NAMESPACE, RELEASE

_WRITES = ("create", "update", "patch", "delete", "deletecollection")


@dataclass
class Activity:
    """Follows the log from now on. Watches and leader election never end, so they do not count."""

    log: Path
    requests: int = 0
    writes: int = 0
    dry_runs: int = 0
    last_answer: float = 0

    def __post_init__(self) -> None:
        self._offset = self.log.stat().st_size

    def catch_up(self) -> None:
        with self.log.open("rb") as log:
            log.seek(self._offset)
            for line in log:
                if not line.endswith(b"\n"):
                    break
                self._offset += len(line)
                self._count(json.loads(line))

    def _count(self, entry: Json) -> None:
        if entry["verb"] == "watch" or _is_leader_election(entry.get("objectRef", {})):
            return
        self.requests += 1
        self.last_answer = max(self.last_answer, datetime.fromisoformat(entry["stageTimestamp"]).timestamp())
        if "dryRun" in parse_qs(urlsplit(entry["requestURI"]).query):
            self.dry_runs += 1
        elif entry["verb"] in _WRITES:
            self.writes += 1


def _is_leader_election(target: Json) -> bool:
    """The Lease, or the event that the SDK names after it."""
    return (
        target.get("resource") in ("leases", "events")
        and target.get("namespace") == NAMESPACE
        and target.get("name", "").partition(".")[0] == RELEASE
    )
