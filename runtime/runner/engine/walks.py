"""Faster forms of Ansible's recursive walks over data, which otherwise take most of a run's time.

Ansible asks abstract base classes about every node. These decide JSON's types by a look-up, and
leave every other type to the original.
"""

from typing import Any

from ansible import template
from ansible.template import Templar
from ansible.utils import unsafe_proxy
from ansible.utils.unsafe_proxy import AnsibleUnsafeText, wrap_var

_INERT = frozenset({AnsibleUnsafeText, bool, int, float, type(None)})

original_template = Templar.template
original_fail_on_undefined = template._fail_on_undefined


def install() -> None:
    Templar.template = render
    template._fail_on_undefined = fail_on_undefined
    unsafe_proxy._wrap_dict = _mark_mapping_unsafe


def render(templar: Any, variable: Any, *args: Any, **options: Any) -> Any:
    jinja = templar.environment
    braces = jinja.variable_start_string[0] == jinja.block_start_string[0] == jinja.comment_start_string[0] == "{"
    # Each of these changes which strings are templates.
    if not braces or args or options.get("overrides") or options.get("convert_bare") or options.get("static_vars"):
        return original_template(templar, variable, *args, **options)
    try:
        return _copy_without_templates(variable)
    except _MayHoldTemplateError:
        return original_template(templar, variable, **options)


class _MayHoldTemplateError(Exception):
    pass


def _copy_without_templates(value: Any) -> Any:
    kind = type(value)
    if kind is dict:
        return {k: v if type(v) in _INERT else _copy_without_templates(v) for k, v in value.items()}
    if kind is list:
        return [v if type(v) in _INERT else _copy_without_templates(v) for v in value]
    if kind in _INERT or (kind is str and "{" not in value and not value.startswith(template.JINJA2_OVERRIDE)):
        return value
    raise _MayHoldTemplateError


def fail_on_undefined(value: Any) -> Any:
    kind = type(value)
    if kind is dict or kind is list:
        for member in value.values() if kind is dict else value:
            if type(member) not in _INERT:
                fail_on_undefined(member)
    elif kind is not str:
        original_fail_on_undefined(value)
    return value


def _mark_mapping_unsafe(mapping: Any) -> dict[Any, Any]:
    return {
        k if type(k) in _INERT else mark_unsafe(k): v if type(v) in _INERT else mark_unsafe(v)
        for k, v in mapping.items()
    }


def mark_unsafe(value: Any) -> Any:
    kind = type(value)
    if kind is str:
        return AnsibleUnsafeText(value)
    if kind is dict:
        return _mark_mapping_unsafe(value)
    if kind is list:
        return [v if type(v) in _INERT else mark_unsafe(v) for v in value]
    return wrap_var(value)
