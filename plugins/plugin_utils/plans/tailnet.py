"""Further tailnets: their credentials, and whether they can be used or deleted."""

from dataclasses import dataclass, field
from typing import Literal, TypedDict

from .inputs import InvalidInputError, parse_url, quote, tidy_name
from .names import Json, is_deleting
from .outcome import Outcome, Wording, done, gone, holding_finalizer, stalled, waiting
from .summaries import secret_text

WORDING = Wording(
    "TailnetReady",
    {"done": "TailnetValid", "waiting": "TailnetInUse", "stalled": "InvalidSecret", "failed": "InvalidOAuth"},
)
_SECRET_FIELD = "spec.credentials.secretName"
_USERS_SHOWN = 10


@dataclass(frozen=True)
class Access:
    """A tailnet's control server and credentials. These never pass through a role."""

    control: Literal["tailscale", "headscale"]
    login_url: str | None
    client_id: str = ""
    audience: str = ""
    secret: str = field(default="", repr=False)
    """The OAuth client's secret, or Headscale's API key."""


class ObservedTailnet(TypedDict):
    problem: str
    """With the spec or the Secret. If there is none, the control server has accepted the credentials."""
    users: list[str]


def secret_name(tailnet: Json) -> str:
    return tidy_name(tailnet["spec"]["credentials"]["secretName"])


def parse_access(tailnet: Json, secret: Json | None, namespace: str) -> Access:
    written, name = tailnet["spec"].get("loginUrl", "").strip(), quote(secret_name(tailnet))
    url = parse_url("spec.loginUrl", written) if written else None
    if secret is None:
        raise InvalidInputError(_SECRET_FIELD, f"there is no Secret {name} in namespace {namespace}; create it")
    data = {key: text.strip() for key, text in secret_text(secret).items() if text.strip()}
    given = data.keys() & {"client_id", "client_secret", "audience", "api_key"}
    if damaged := sorted(key for key in given if not (data[key].isascii() and data[key].isprintable())):
        raise InvalidInputError(_SECRET_FIELD, f"{damaged[0]} in Secret {name} must be one line of ASCII; correct it")
    if given == {"api_key"} and url is None:
        raise InvalidInputError("spec.loginUrl", f"Secret {name} holds a Headscale key; set this to Headscale's URL")
    if given == {"api_key"}:
        return Access("headscale", url, secret=data["api_key"])
    # As in Tailscale's operator, an audience wins over a secret.
    if {"client_id", "audience"} <= given and "api_key" not in given:
        return Access("tailscale", url, data["client_id"], audience=data["audience"])
    if given == {"client_id", "client_secret"}:
        return Access("tailscale", url, data["client_id"], secret=data["client_secret"])
    raise InvalidInputError(
        _SECRET_FIELD, f"Secret {name} needs client_id with client_secret or audience, or else api_key alone"
    )


def tailnet_outcome(tailnet: Json, seen: ObservedTailnet) -> Outcome:
    if not is_deleting(tailnet):
        return stalled(seen["problem"]) if seen["problem"] else done("The control server accepts the credentials.")
    if not (users := seen["users"]):
        return gone()
    more = f" and {len(users) - _USERS_SHOWN} more" if len(users) > _USERS_SHOWN else ""
    message = f"Deletion waits until these are deleted: {', '.join(users[:_USERS_SHOWN])}{more}."
    return holding_finalizer(tailnet, waiting(message))
