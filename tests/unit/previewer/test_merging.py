import copy

from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.drift import covers
from previewer.fields import changed_fields
from previewer.merging import laid_over, merge_patch, patch_between, with_conditions

SEEDED = settings(derandomize=True, deadline=None, database=None)
NAMES = st.sampled_from(["a", "name", "data", "labels"])
NAMED = st.lists(st.fixed_dictionaries({"name": NAMES, "a": st.integers(0, 2)}), max_size=3)
VALUES = st.recursive(st.sampled_from(["canary", "canary2", 1]) | NAMED, lambda inner: st.dictionaries(NAMES, inner))
OBJECTS = st.dictionaries(NAMES, VALUES)


@SEEDED
@given(OBJECTS, OBJECTS)
def test_the_patch_between_two_objects_leads_from_one_to_the_other(old, new):
    untouched = copy.deepcopy(old)
    assert merge_patch(old, patch_between(old, new)) == new
    assert old == untouched


@SEEDED
@given(OBJECTS, OBJECTS)
def test_a_local_apply_leaves_nothing_to_apply(live, wanted):
    assert covers(laid_over(live, wanted), wanted)


@SEEDED
@given(OBJECTS, OBJECTS)
def test_changed_fields_hold_no_value(old, new):
    assert "canary" not in "".join(changed_fields(old, new))
    assert not list(changed_fields(old, copy.deepcopy(old)))


def test_items_are_named_and_a_new_order_is_a_change():
    a, b = {"name": "A", "value": "1"}, {"name": "B"}
    assert [*changed_fields({"env": [a]}, {"env": [a | {"value": "2"}, b]})] == ["~ env[A].value", "+ env[B]"]
    assert [*changed_fields({"env": [a, b]}, {"env": [b, a]})] == ["~ env"]


def test_a_pod_keeps_its_other_conditions():
    ready, gate = {"type": "Ready", "status": "True"}, {"type": "gate", "status": "True"}
    pod = {"status": {"conditions": [ready, gate | {"status": "False"}]}}
    assert with_conditions(pod, {"status": {"conditions": [gate]}}) == {"status": {"conditions": [ready, gate]}}
