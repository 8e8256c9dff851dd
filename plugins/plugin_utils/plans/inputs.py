"""Read text as people type it, or refuse it with the field and the remedy."""

import json
import re
from collections.abc import Iterable, Mapping
from urllib.parse import urlsplit

_TAG = re.compile(r"tag:[a-zA-Z][a-zA-Z0-9-]*")
_DNS_LABEL = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
_OBJECT_NAME = r"(?=[^/]{1,253}(/|\Z))[a-z0-9]([a-z0-9-]*[a-z0-9])?(\.[a-z0-9]([a-z0-9-]*[a-z0-9])?)*"
_LABEL_WORD = r"[a-zA-Z0-9]([a-zA-Z0-9._-]{0,61}[a-zA-Z0-9])?"
_LONGEST_QUOTE = 80


class InvalidInputError(ValueError):
    """Nothing can be done until the user changes the named field."""

    def __init__(self, field: str, problem: str, reason: str = "") -> None:
        super().__init__(f"{field}: {problem}")
        self.reason = reason
        """In place of the kind's usual reason for bad input."""


def quote(text: str) -> str:
    """Show a user's text on one short line of a message."""
    return json.dumps(text if len(text) <= _LONGEST_QUOTE else f"{text[:_LONGEST_QUOTE]}...", ensure_ascii=False)


def parse_boolean(field: str, text: str) -> bool:
    word = text.strip().lower()
    if word in ("true", "yes", "on", "1"):
        return True
    if word in ("false", "no", "off", "0", ""):
        return False
    raise InvalidInputError(field, f'{quote(text)} is neither true nor false; write "true" or "false"')


def parse_list(text: str) -> list[str]:
    return list(dict.fromkeys(text.replace(",", " ").split()))


def parse_tags(field: str, text: str) -> list[str]:
    tags = parse_list(re.sub(r"\btag:\s+", "tag:", text))
    for tag in tags:
        if not _TAG.fullmatch(tag):
            example = f"tag:{tag}" if _TAG.fullmatch(f"tag:{tag}") else "tag:k8s"
            raise InvalidInputError(
                field,
                f'{quote(tag)} is not a tag; write "tag:", a letter, then letters, digits or dashes, '
                f"as in {quote(example)}",
            )
    return tags


def tidy_name(text: str) -> str:
    return text.strip().removesuffix(".").lower()


def parse_hostname(field: str, text: str) -> str:
    hostname = tidy_name(text)
    if re.fullmatch(_DNS_LABEL, hostname):
        return hostname
    first, dot, _ = hostname.partition(".")
    if dot and re.fullmatch(_DNS_LABEL, first):
        raise InvalidInputError(field, f"{quote(text)} has dots, but the tailnet adds the domain; write {quote(first)}")
    raise InvalidInputError(
        field, f"{quote(text)} is not a hostname; use up to 63 letters, digits and dashes, with no dash at either end"
    )


def parse_domain_name(field: str, text: str) -> str:
    name = tidy_name(text)
    if len(name) > 253 or not re.fullmatch(rf"({_DNS_LABEL}\.)+(?![0-9]+\Z){_DNS_LABEL}", name):
        raise InvalidInputError(field, f"{quote(text)} is not a full name; write one like db.example.ts.net")
    return name


def parse_url(field: str, text: str) -> str:
    try:
        parts = urlsplit(text.strip())
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if "@" in text:
        raise InvalidInputError(field, "holds a user name or password, which every proxy would see; remove it")
    if not valid or parts.query or parts.fragment or not re.fullmatch("[!-~]+", text.strip()):
        raise InvalidInputError(field, f"{quote(text)} is not a server's URL; write one like https://hs.example.com")
    return parts.geturl().rstrip("/")


def is_object_name(text: str) -> bool:
    return bool(re.fullmatch(_OBJECT_NAME, text))


def _check_keys(field: str, keys: Iterable[str]) -> None:
    for key in keys:
        if not re.fullmatch(f"({_OBJECT_NAME}/)?{_LABEL_WORD}", key):
            raise InvalidInputError(
                field,
                f"{quote(key)} is not a valid key; use up to 63 letters, digits, dashes, dots and underscores, "
                'after an optional prefix such as "example.com/"',
            )


def check_annotations(field: str, annotations: Mapping[str, str]) -> None:
    # Kubernetes ignores case when it checks an annotation's key.
    _check_keys(field, [key.lower() for key in annotations])


def check_labels(field: str, labels: Mapping[str, str]) -> None:
    _check_keys(field, labels)
    for key, value in labels.items():
        if not re.fullmatch(f"({_LABEL_WORD})?", value):
            raise InvalidInputError(
                f"{field}[{quote(key)}]",
                f"{quote(value)} is not a label value; use up to 63 letters, digits, dashes, dots and underscores",
            )
