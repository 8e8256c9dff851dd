"""The SDK knows `requeue_after` by its bare name only, which this gives it in every role."""

from ansible_collections.meshwright.core.plugins.action.requeue_after import (  # type: ignore[import-untyped]
    ActionModule,
)

__all__ = ["ActionModule"]
