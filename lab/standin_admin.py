"""The stand-in's REST and admin APIs, for tests and benchmarks that run under lab/exec."""

import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

import httpx2

from lab.cluster import read_secret

MINT_KEY = "POST /api/v2/tailnet/-/keys"


class StandinAdmin:
    def __init__(self) -> None:
        token = read_secret("control-admin", "token")
        self.http = httpx2.Client(base_url=os.environ["LAB_CONTROL_URL"], headers={"Authorization": f"Bearer {token}"})

    def calls(self) -> Counter[str]:
        """How often clients other than the admin have called each route, such as MINT_KEY."""
        return Counter(self.http.get("/admin/calls").raise_for_status().json())

    def reset_calls(self) -> None:
        self.http.delete("/admin/calls").raise_for_status()

    @contextmanager
    def faults(self, delay_ms: int = 0, errors: Sequence[Mapping[str, object]] = ()) -> Iterator[None]:
        """Delay or fail the REST calls of clients other than the admin. docs/lab.md has an error's fields."""
        self.http.put("/admin/faults", json={"delayMs": delay_ms, "errors": errors}).raise_for_status()
        try:
            yield
        finally:
            self.http.put("/admin/faults", json={}).raise_for_status()
