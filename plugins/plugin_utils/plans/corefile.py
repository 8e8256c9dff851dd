"""Our block in CoreDNS's config, which sends ts.net to the nameserver."""

import re

from .inputs import InvalidInputError

_BEGIN, _END = "# BEGIN meshwright", "# END meshwright"
_BLOCK = re.compile(rf"^{_BEGIN}\r?\n.*?^{_END}\r?(\n|\Z)", re.MULTILINE | re.DOTALL)
# Zones are listed before the brace that opens a server block.
_OWN_ZONE = re.compile(
    r"^[^#\n{]*(?<![^\s,])(dns://)?ts\.net\.?(:53)?(?![^\s,{])[^#\n]*\{", re.MULTILINE | re.IGNORECASE
)


def without_block(corefile: str) -> str:
    return _BLOCK.sub("", corefile)


def with_block(corefile: str, nameserver_ip: str) -> str:
    """The block goes first, so that removing it gives back every byte."""
    rest = without_block(corefile)
    if _OWN_ZONE.search(rest):
        raise InvalidInputError(
            "spec.coreDNS.manage", "the Corefile has its own ts.net zone, and CoreDNS stops on two; remove one"
        )
    return f"{_BEGIN}\nts.net:53 {{\n    errors\n    forward . {nameserver_ip}\n}}\n{_END}\n{rest}"
