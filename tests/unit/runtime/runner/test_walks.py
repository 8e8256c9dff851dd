"""The fast walks answer exactly as Ansible's own do."""

import pytest
from ansible.parsing.dataloader import DataLoader
from ansible.template import AnsibleUndefined, Templar
from ansible.utils.unsafe_proxy import AnsibleUnsafeText, wrap_var
from hypothesis import given, settings
from hypothesis import strategies as st
from jinja2 import UndefinedError

from runtime.runner.engine import walks

TEXT = st.sampled_from(["", "plain", "{", "{{ n }}", "a{{ n + 1 }}", "{# c #}x", "{% if n %}y{% endif %}", "<< n >>"])
KEYS = TEXT | TEXT.map(AnsibleUnsafeText) | st.integers()
DATA = st.recursive(
    KEYS | st.none() | st.booleans() | st.floats(allow_nan=False) | st.just(b"bytes"),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3) | st.tuples(inner),
    max_leaves=8,
)
SEEDED = settings(derandomize=True, deadline=None, database=None)


def typed(value):
    if isinstance(value, dict):
        return [(typed(key), typed(member)) for key, member in value.items()]
    return type(value), [typed(member) for member in value] if isinstance(value, list | tuple) else value


@SEEDED
@given(DATA, st.sampled_from([{}, {"variable_start_string": "<<", "variable_end_string": ">>"}]))
def test_render(data, delimiters):
    templar = Templar(DataLoader(), {"n": 1}).copy_with_new_env(**delimiters)
    rendered = walks.render(templar, data)
    assert typed(rendered) == typed(templar.template(data))
    assert rendered is not data or not isinstance(data, dict | list)


@SEEDED
@given(DATA)
def test_mark_unsafe(data):
    assert typed(walks.mark_unsafe(data)) == typed(wrap_var(data))


@SEEDED
@given(DATA)
def test_fail_on_undefined(data):
    assert walks.fail_on_undefined(data) is data
    with pytest.raises(UndefinedError):
        walks.fail_on_undefined({"a": [data, {"b": (AnsibleUndefined(name="missing"),)}]})
