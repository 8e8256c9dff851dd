"""Answers the roles' requests to Kubernetes from the overlay, and notes what they read."""

import json
import re
import threading
from typing import NamedTuple
from urllib.parse import unquote

import httpx2

from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import RESOURCES
from plugins.plugin_utils.plans.names import Json, Key

from .control import STAND_IN
from .merging import merge_patch, with_conditions
from .overlay import Overlay

_KINDS = {resource: kind for kind, resource in RESOURCES.items()}
_PATH = re.compile(r"/(?:api|apis(?=/))/((?<=apis/)[^/]+/[^/]+|v1)(?:/namespaces/([^/]+))?/([^/]+)(?:/([^/]+))?/?(.*)")


class Query(NamedTuple):
    """A list, if the key has no name."""

    key: Key
    selector: str = ""


class Api(httpx2.BaseTransport):
    def __init__(self, overlay: Overlay) -> None:
        self._overlay = overlay
        self._lock = threading.Lock()
        self.reads: dict[Query, list[str]] = {}
        """With the versions that each found first."""
        self.warnings: list[str] = []

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        match = _PATH.fullmatch(request.url.raw_path.decode().partition("?")[0])
        assert match
        api_version, namespace, plural, name, subresource = (unquote(part or "") for part in match.groups())
        key = Key(_KINDS[api_version, plural], namespace, name)  # type: ignore[index]
        try:
            with self._lock:
                body = self._read(key, request) if request.method == "GET" else self._write(key, subresource, request)
        except CallError as error:
            # The caller puts the same words in front again.
            detail = str(error).partition(": ")[2] or str(error)
            return httpx2.Response(error.status or httpx2.codes.FAILED_DEPENDENCY, json={"message": detail})
        if body is None:
            return httpx2.Response(404, json={"message": "not found"})
        return httpx2.Response(200, content=json.dumps(body))

    def versions(self, query: Query) -> list[str]:
        return [f"{one['metadata']['name']} {one['metadata']['resourceVersion']}" for one in self._find(query)]

    def _find(self, query: Query) -> list[Json]:
        key, selector = query
        if key.name:
            return list(filter(None, [self._overlay.get(key)]))
        labels = dict(pair.split("=", 1) for pair in selector.split(",") if pair)
        return self._overlay.items(key.kind, key.namespace, labels)

    def _read(self, key: Key, request: httpx2.Request) -> Json | None:
        if key.kind == "Event" and key.name:
            # So that each run says all its warnings.
            return None
        query = Query(key, request.url.params.get("labelSelector", ""))
        self.reads.setdefault(query, self.versions(query))
        found = self._find(query)
        return next(iter(found), None) if key.name else {"metadata": {}, "items": found}

    def _write(self, key: Key, subresource: str, request: httpx2.Request) -> Json | None:
        body: Json = json.loads(request.content)
        if key.kind == "Event":
            self.warnings.append(body["message"])
            return body
        if subresource == "token":
            return {"status": {"token": STAND_IN}}
        overlay, style = self._overlay, request.headers["Content-Type"]
        live = overlay.get(key._replace(name=key.name or body["metadata"]["name"]))
        if "apply" in style:
            result = overlay.applied(body)
        elif request.method == "POST":
            if live:
                raise CallError(f"{key.kind} {body['metadata']['name']} exists already", "conflict", 409)
            result = overlay.created(body)
        elif live is None:
            return None
        elif request.method == "DELETE":
            overlay.delete(live)
            return {}
        elif subresource:
            patch = with_conditions(live, body) if "strategic" in style else {"status": body["status"]}
            result = merge_patch(live, patch)
        else:
            result = overlay.patched(live, body)
        return result if "dryRun" in request.url.params else overlay.store(result)
