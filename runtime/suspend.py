"""`python -m runtime.suspend`: once the operator has stopped, take its marks off users' objects. Proxies stay."""

import logging
import os
import sys
import time
from pathlib import Path

import tenacity
import yaml

from plugins.plugin_utils.clients.errors import CallError
from plugins.plugin_utils.clients.kube import Kube, kube
from plugins.plugin_utils.plans.changes import patch_unchanged
from plugins.plugin_utils.plans.claimed import unmarking
from plugins.plugin_utils.plans.groups.policy import ADMISSION_POLICY
from plugins.plugin_utils.plans.names import Json
from plugins.plugin_utils.plans.networks import parse_networks

from . import logs

_RECHECK = 0.5

log = logging.getLogger(__name__)


def main() -> int:
    logs.configure(debug=False)
    client, networks = kube(), parse_networks(os.environ)
    selector = dict(pair.split("=") for pair in os.environ["OPERATOR_SELECTOR"].split(","))
    try:
        while any(map(_may_run, client.items("Pod", os.environ["OPERATOR_NAMESPACE"], selector))):
            time.sleep(_RECHECK)
        for watch in yaml.safe_load(Path("watches.yaml").read_text()):
            if networks.serves(watch["group"]):
                _unmark_all(client, watch["kind"], watch.get("finalizer", {}).get("name", ""))
        if networks.tailscale:
            client.delete("ValidatingAdmissionPolicy", "", ADMISSION_POLICY, {})
    except CallError as error:
        log.error("cannot finish: %s", error)
        return 1
    return 0


def _may_run(pod: Json) -> bool:
    return pod["status"].get("phase") not in ("Succeeded", "Failed")


@tenacity.retry(retry=tenacity.retry_if_exception_type(CallError), stop=tenacity.stop_after_attempt(5), reraise=True)
def _unmark_all(client: Kube, kind: str, finalizer: str) -> None:
    for resource in client.items(kind, "", {}):
        if body := unmarking(resource, finalizer):
            change = patch_unchanged(resource | {"kind": kind}, body)
            client.patch(kind, change["namespace"], change["name"], change["body"])
            log.info("released %s", "/".join(filter(None, (kind, change["namespace"], change["name"]))))


if __name__ == "__main__":
    sys.exit(main())
