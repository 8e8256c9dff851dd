"""Tailnet: a further tailnet, with credentials of its own."""

from pydantic import Field

from .base import Model, Status


class TailnetCredentials(Model):
    secret_name: str = Field(
        description="A Secret in the operator's namespace. It holds `client_id` and `client_secret` for OAuth, "
        "`client_id` and `audience` for workload identity, or `api_key` for Headscale. It may arrive later or change."
    )


class TailnetSpec(Model):
    credentials: TailnetCredentials = Field(description="How the operator proves itself to the control server.")
    login_url: str | None = Field(
        default=None, description="The control server's address, if it is not Tailscale's own. Headscale needs it."
    )


class TailnetStatus(Status):
    """A tailnet has no findings beyond its conditions."""
