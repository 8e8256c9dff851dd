"""Spares Ansible the work that gives the same answer in every run: compiling, and finding plugins."""

import functools
import sys
from typing import Any

from ansible.plugins import loader as loaders
from ansible.template import AnsibleEnvironment
from ansible.vars import manager
from ansible.vars.clean import clean_facts
from jinja2 import Environment, nodes
from jinja2.utils import LRUCache

_ENTRIES = 2048
_compiled = LRUCache(_ENTRIES)


def install() -> None:
    AnsibleEnvironment.compile = _compile_once
    # Jinja would work out `100 | random` while compiling, and every run would get that one number.
    nodes._FilterTestCommon.as_const = nodes.Expr.as_const  # type: ignore[method-assign]
    for loader in (loaders.filter_loader, loaders.test_loader):
        loader.get = functools.lru_cache(_ENTRIES)(loader.get)
    for kind in ("action", "connection", "lookup", "module", "shell"):
        _find_once(getattr(loaders, f"{kind}_loader"))
    # Even with no facts to clean, this lists the connection plugins on disk, for every task.
    manager.clean_facts = lambda facts: clean_facts(facts) if facts else {}
    # The lookup copies every variable, only to add a few. A template gets copies of those it reads anyway.
    vars(sys.modules[loaders.lookup_loader.get("template", class_only=True).__module__])["deepcopy"] = dict


def _compile_once(environment: Any, source: str, name: str | None = None, filename: str | None = None) -> Any:
    # The name only labels tracebacks. Environments that share a lexer share their delimiters and whitespace rules.
    key = (source, environment.lexer, environment.finalize.__wrapped__, environment.autoescape)
    if (code := _compiled.get(key)) is None:
        code = _compiled[key] = Environment.compile(environment, source, name, filename)
    return code


def _find_once(loader: Any) -> None:
    search = loader.find_plugin_with_context
    found = LRUCache(_ENTRIES)

    def find(*args: Any, **options: Any) -> Any:
        # A role that brings plugins of its own adds a directory.
        key = repr((args, options, len(loader._extra_dirs)))
        if (context := found.get(key)) is None:
            context = found[key] = search(*args, **options)
        return context

    loader.find_plugin_with_context = find
