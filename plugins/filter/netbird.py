"""The filters of NetBird's roles.

Ansible loads every file here at once, so each filter imports its module on first use: an operator without NetBird
never pays for them.
"""

import importlib
from collections.abc import Callable
from typing import Any

_MODULES = {
    "forwarding_plan": "forwarding",
    "netbird_plan": "kinds",
    "put_off_report": "forwarding",
    "roster_writes": "forwarding",
    "router_pod": "router",
    "with_forwarding": "forwarding",
}


def _on_first_use(name: str) -> Callable[..., Any]:
    def call(*arguments: Any) -> Any:
        module = importlib.import_module(f"..plugin_utils.plans.netbird.{_MODULES[name]}", __package__)
        return getattr(module, name)(*arguments)

    return call


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {name: _on_first_use(name) for name in _MODULES}
