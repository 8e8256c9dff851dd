"""Clears away what a run leaves, in bulk. No operator may be running."""

from bench.api import Api, concurrently
from bench.objects import CHILDREN, MANAGED, OURS, PARENT_NAME, PARENTS, PREFIX
from lab.shell import LabError


def refuse_other_proxies(api: Api) -> None:
    """They would be in every figure, the peer would adopt them, and a sweep would delete them."""
    for collection in CHILDREN:
        for child in api.metadata(collection, MANAGED):
            if not child["labels"].get(PARENT_NAME, "").startswith(PREFIX):
                raise LabError(f"the lab has a proxy of its own ({child['name']}); run 'make lab-down' first")


def sweep(api: Api) -> None:
    for collection in PARENTS:
        _delete_all(api, collection, OURS)
    for collection in CHILDREN:
        _delete_all(api, collection, MANAGED)


def _delete_all(api: Api, collection: str, selector: str) -> None:
    while found := api.metadata(collection, selector):
        held = [f"{collection}/{item['name']}" for item in found if item.get("finalizers")]
        concurrently(lambda path: api.patch(path, {"metadata": {"finalizers": None}}), held)
        api.delete(collection, labelSelector=selector, gracePeriodSeconds="0")
