"""A small Kubernetes client on paths and dicts. It must be cheap: it shares the machine with what it measures."""

import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from json import loads
from pathlib import Path
from typing import Any

import httpx2
from lightkube import KubeConfig
from lightkube.config import client_adapter

from lab.shell import LabError

type Json = dict[str, Any]

_REQUESTS_AT_ONCE = 8
_ATTEMPTS = 5
_WATCH_SECONDS = 5
_METADATA_ONLY = "application/json;as=PartialObjectMetadata{};g=meta.k8s.io;v=v1"


class Api:
    def __init__(self, kubeconfig: Path) -> None:
        context = KubeConfig.from_file(kubeconfig).get()
        assert context, "the lab's kubeconfig has a current context"
        params = client_adapter.ConnectionParams(timeout=httpx2.Timeout(120), trust_env=False)
        self._http = client_adapter.Client(context, params)

    def get(self, path: str) -> Json:
        return self._send("GET", path)

    def create(self, collection: str, manifest: Json) -> Json:
        return self._send("POST", collection, json=manifest)

    def patch(self, path: str, body: Json) -> None:
        self._send("PATCH", path, json=body, headers={"Content-Type": "application/merge-patch+json"})

    def delete(self, path: str, **options: str) -> None:
        """Delete an object, or with `labelSelector` part of a collection."""
        self._send("DELETE", path, params=options)

    def metadata(self, collection: str, selector: str = "") -> list[Json]:
        listing = self._send("GET", collection, params={"labelSelector": selector}, headers=_accept(False, "List"))
        return [item["metadata"] for item in listing["items"] or []]

    def follow(self, collection: str, selector: str, *, whole: bool) -> Iterator[dict[str, Json]]:
        """Yield the matching objects by name: at once, after each change, and every few seconds."""
        while True:
            # From the API server's cache, since a consistent list can wait 100 ms. The watch catches up.
            params = {"labelSelector": selector, "resourceVersion": "0"}
            listing = self._send("GET", collection, params=params, headers=_accept(whole, "List"))
            objects = {item["metadata"]["name"]: item for item in listing["items"] or []}
            yield objects
            for event in self._watch(collection, selector, listing["metadata"]["resourceVersion"], whole):
                if event["type"] == "DELETED":
                    del objects[event["object"]["metadata"]["name"]]
                elif event["type"] != "BOOKMARK":
                    objects[event["object"]["metadata"]["name"]] = event["object"]
                yield objects

    def _watch(self, collection: str, selector: str, version: str, whole: bool) -> Iterator[Json]:
        """Yield events until `version` has expired."""
        params = {"labelSelector": selector, "watch": "true", "timeoutSeconds": _WATCH_SECONDS}
        while True:
            query: Json = params | {"resourceVersion": version, "allowWatchBookmarks": "true"}
            with self._http.stream("GET", collection, params=query, headers=_accept(whole)) as response:
                for event in map(loads, response.raise_for_status().iter_lines()):
                    if event["type"] == "ERROR":
                        return
                    version = event["object"]["metadata"]["resourceVersion"]
                    yield event
            yield {"type": "BOOKMARK"}

    def _send(self, method: str, path: str, **arguments: Any) -> Json:
        for _ in range(_ATTEMPTS):
            response = self._http.request(method, path, **arguments)
            # The first request for a new kind gets this, while the API server fills its cache.
            if response.status_code != httpx2.codes.TOO_MANY_REQUESTS:
                break
            time.sleep(int(response.headers.get("Retry-After", 1)))
        if response.is_error:
            raise LabError(f"the API server refused {method} {path}: {response.text.strip()}")
        body: Json = response.json()
        return body


def concurrently[Item](call: Callable[[Item], object], items: Iterable[Item]) -> None:
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        list(pool.map(call, items))


def _accept(whole: bool, suffix: str = "") -> dict[str, str]:
    return {"Accept": "application/json" if whole else _METADATA_ONLY.format(suffix)}
