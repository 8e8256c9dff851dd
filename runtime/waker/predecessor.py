"""Tailscale's operator elects no leader, so nothing else keeps the two from undoing each other's work."""

import logging
import time

from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import Kube
from plugins.plugin_utils.plans.names import Json, Key

LABELS = {"app": "operator"}
_RECHECK, _REMINDER = 1.0, 60.0

log = logging.getLogger(__name__)


class PredecessorError(Exception):
    pass


def is_running(pod: Json) -> bool:
    """Its chart and its plain manifests set both variables, and we set neither."""
    names = {variable["name"] for container in pod["spec"]["containers"] for variable in container.get("env", [])}
    ended = pod.get("status", {}).get("phase") in ("Succeeded", "Failed")
    return not ended and {"OPERATOR_INITIAL_TAGS", "OPERATOR_SECRET"} <= names


def wait_for_its_end(kube: Kube, namespace: str) -> None:
    said = -_REMINDER
    while True:
        try:
            if not (pod := next(filter(is_running, kube.items("Pod", namespace, LABELS)), None)):
                return
            reason = f"pod {pod['metadata']['name']} runs Tailscale's operator; see docs/migrating.md"
        except CallError as error:
            reason = str(error)
        if time.monotonic() >= said + _REMINDER:
            said = time.monotonic()
            log.warning("Not starting: %s", reason)
        time.sleep(_RECHECK)


def notice(key: Key, pod: Json | None) -> bool:
    """Ends the waker, and with it this container. The next one waits."""
    if pod and is_running(pod):
        raise PredecessorError(f"pod {key.name} runs Tailscale's operator")
    return False
