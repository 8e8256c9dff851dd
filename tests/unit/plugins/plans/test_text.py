"""Users' text: how it is read, named and quoted."""

import re

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.inputs import InvalidInputError, check_labels, parse_boolean, parse_hostname, parse_tags
from plugins.plugin_utils.plans.literal import literal
from plugins.plugin_utils.plans.names import Owner, shorten
from plugins.plugin_utils.plans.settings import parse_settings
from tests.support.objects import ENVIRON

dns_labels = st.from_regex(r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?", fullmatch=True)
object_names = st.lists(dns_labels, min_size=1, max_size=3).map(".".join)
awkward = st.text() | st.sampled_from(["{{ 7*7 }}", "a: b\n- c", "\u2028\x85\x7f", "😀", "'\"\\", "*a", "yes", "1e3"])
values = st.recursive(
    awkward | st.booleans() | st.integers() | st.none(), lambda inner: st.lists(inner) | st.dictionaries(awkward, inner)
)


@pytest.mark.parametrize(
    ("text", "expected"), [("True", True), (" true\n", True), ("yes", True), ("FALSE", False), ("", False)]
)
def test_booleans(text, expected):
    assert parse_boolean("field", text) is expected


@pytest.mark.parametrize(
    "text", ["tag:a,tag:b", " tag:a , tag:b ", "tag:a tag:b", "tag:a,\ntag:b,", "tag: a, tag:b, tag:a"]
)
def test_tag_lists(text):
    assert parse_tags("field", text) == ["tag:a", "tag:b"]


@pytest.mark.parametrize("text", ["web", "web.", " Web "])
def test_hostnames(text):
    assert parse_hostname("field", text) == "web"


@pytest.mark.parametrize(
    ("parse", "text", "remedy"),
    [
        (parse_boolean, "ture", 'write "true" or "false"'),
        (parse_tags, "tag:a,prod", 'as in "tag:prod"'),
        (parse_tags, "tag:1", "then letters, digits or dashes"),
        (parse_hostname, "web.example.ts.net.", 'write "web"'),
        (parse_hostname, "my_app", "letters, digits and dashes"),
        (parse_hostname, "a" * 64, "up to 63"),
        (parse_hostname, "{{ 7*7 }}", '"{{ 7*7 }}" is not a hostname'),
        (check_labels, {"a b": "c"}, '"a b" is not a valid key'),
        (check_labels, {"a": "c\n"}, "is not a label value"),
    ],
)
def test_refusals_name_the_field_and_the_remedy(parse, text, remedy):
    with pytest.raises(InvalidInputError, match=f"^field.*{re.escape(remedy)}"):
        parse("field", text)


@settings(derandomize=True, deadline=None)
@given(values)
@example({"k" * length: "v" * length for length in range(1020, 1028)})
def test_a_literal_reads_back_as_itself(value):
    assert yaml.load(f"key: {literal(value)}", yaml.CSafeLoader) == {"key": value}


@settings(derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from(["svc", "connector"]), dns_labels, object_names), unique=True))
def test_child_names_are_valid_and_distinct(parents):
    names = [Owner(kind, namespace, shorten(name)).child_name() for kind, namespace, name in parents]
    assert len(set(names)) == len(parents)
    assert all(re.fullmatch(r"ts-[a-z0-9-]{1,48}[a-z0-9]", name) for name in names)


def test_child_names_never_change():
    """A new name would be a new Secret, and so a new device."""
    assert Owner("svc", "shop", "web").child_name() == "ts-web-h5kmmb7aw5"


def test_the_cluster_domain_comes_from_the_search_path():
    resolv_conf = "nameserver 10.96.0.10\nsearch svc.svc.corp.example svc.corp.example. corp.example\n"
    assert parse_settings(ENVIRON, resolv_conf)["cluster_domain"] == "corp.example"


def test_settings_as_people_write_them():
    parsed = parse_settings(ENVIRON | {"HEADSCALE_URL": " https://hs.test/ ", "OPERATOR_DEFAULT_LOAD_BALANCER": "True"})
    assert (parsed["control"], parsed["login_url"], parsed["default_load_balancer"]) == (
        "headscale",
        "https://hs.test",
        True,
    )


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("HEADSCALE_URL", "hs.test"),
        ("HEADSCALE_URL", "https://a:secret@hs.test"),
        ("PROXY_FIREWALL_MODE", "pf"),
        ("PROXY_IMAGE", ""),
    ],
)
def test_a_bad_setting_is_named(name, value):
    with pytest.raises(InvalidInputError, match=f"^{name}: (?!.*secret)"):
        parse_settings(ENVIRON | {name: value})
