"""The filters that roles and templates call."""

from collections.abc import Callable
from typing import Any

from ..plugin_utils.plans.literal import literal
from ..plugin_utils.plans.proxy import proxy_plan
from ..plugin_utils.plans.proxyclass import proxyclass_plan
from ..plugin_utils.plans.reports import failure_report, proxy_report, proxyclass_report


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {
            "failure_report": failure_report,
            "literal": literal,
            "proxy_plan": proxy_plan,
            "proxy_report": proxy_report,
            "proxyclass_plan": proxyclass_plan,
            "proxyclass_report": proxyclass_report,
        }
