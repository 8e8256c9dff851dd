"""The forwarder's files. tests/forwarder runs them in HAProxy."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.netbird import haproxy
from plugins.plugin_utils.plans.netbird.haproxy import PORTS, Rule, State

seeded = settings(derandomize=True, database=None, deadline=None)
GOOD = Rule(PORTS[0], "db.corp.test", 5432)
RULES = st.builds(Rule, st.integers(PORTS[0] - 9, PORTS[-1] + 9), st.text() | st.just("a.test"), st.integers(-1, 70000))


def listed(rules):
    return [line.split(" ") for line in haproxy.files(rules)["rules"].splitlines()[1:]]


@pytest.mark.parametrize(
    "host",
    [
        *("127.0.0.1", "127.255.0.1", "0.0.0.0", "0.1.2.3", "169.254.0.1", "169.254.255.255"),
        *("::", "::1", "fe80::1", "febf::1", "fe80::1%eth0", "::ffff:127.0.0.1", "::ffff:a9fe:1", "::127.0.0.1"),
    ],
)
def test_a_forbidden_address_gets_no_rule(host):
    assert haproxy.is_forbidden(host)
    assert listed([Rule(PORTS[1], host, 80), GOOD]) == listed([GOOD])


@pytest.mark.parametrize("host", ["100.64.0.1", "169.255.0.1", "128.0.0.1", "fd00::1", "::ffff:10.0.0.1", "db.test"])
def test_other_hosts_get_one(host):
    rule = Rule(PORTS[1], host, 80)
    assert listed([rule]) == [[rule.id, str(rule.listen), host, "80"]]


@seeded
@given(st.lists(RULES, unique=True))
def test_no_text_adds_a_rule_or_changes_the_program(rules):
    by_id = {rule.id: rule for rule in rules}
    for rule_id, listen, host, port in listed(rules):
        assert by_id[rule_id] == Rule(int(listen), host, int(port))
        assert int(listen) in PORTS
    assert haproxy.files(rules) | {"rules": ""} == haproxy.files([]) | {"rules": ""}


@seeded
@given(st.lists(RULES), st.lists(RULES))
def test_the_first_line_changes_exactly_when_the_rules_do(some, others):
    def first_line(rules):
        return haproxy.files(rules)["rules"].partition("\n")[0]

    assert first_line(some) == first_line(reversed(some))
    assert (first_line(some) == first_line(others)) == (listed(some) == listed(others))


def test_a_report_is_read_without_the_lines_that_mean_nothing():
    report = haproxy.read_report("a forwarding\nb unresolved\n\nc later-state\nd\n")
    assert report == {"a": State.FORWARDING, "b": State.UNRESOLVED}


def test_every_mount_has_its_volume():
    mounts = {mount["name"] for mount in haproxy.container("image", "report")["volumeMounts"]}
    assert mounts == {haproxy.RESOLV_VOLUME, *(volume["name"] for volume in haproxy.volumes("rules"))}
