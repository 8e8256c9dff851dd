"""Clears away what a run leaves, in bulk. No operator may be running."""

import time
from itertools import product

from bench.api import Api, concurrently
from bench.objects import (
    ADMISSION,
    ADMISSION_NAMES,
    CHILDREN,
    MANAGED,
    NAMESERVER_PODS,
    OURS,
    PARENT_NAME,
    PARENTS,
    PEER_RECORDERS,
    PREFIX,
)
from lab.shell import LabError

_RECHECK_SECONDS = 0.05


def refuse_other_proxies(api: Api) -> None:
    """They would be in every figure, the peer would adopt them, and a sweep would delete them."""
    for collection in CHILDREN:
        for child in api.metadata(collection, MANAGED):
            if not child["labels"].get(PARENT_NAME, "").startswith(PREFIX):
                raise LabError(f"the lab has a proxy of its own ({child['name']}); run 'make lab-down' first")


def sweep(api: Api) -> None:
    concurrently(lambda collection: _delete_all(api, collection, OURS), PARENTS)
    for collection in CHILDREN:
        for selector in (MANAGED, PEER_RECORDERS, NAMESERVER_PODS):
            _delete_all(api, collection, selector)
    for collection, name in product(ADMISSION, ADMISSION_NAMES):
        api.delete(collection, fieldSelector=f"metadata.name={name}")


def _delete_all(api: Api, collection: str, selector: str) -> None:
    while found := api.metadata(collection, selector):
        held = [f"{collection}/{item['name']}" for item in found if item.get("finalizers")]
        concurrently(lambda path: api.patch(path, {"metadata": {"finalizers": None}}), held)
        # Not 0: the lab's kubelet can crash if a pod vanishes while its containers run.
        api.delete(collection, labelSelector=selector, gracePeriodSeconds="1")
        time.sleep(_RECHECK_SECONDS)
