import json

from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.netbird import haproxy
from plugins.plugin_utils.plans.netbird.names import member_key
from plugins.plugin_utils.plans.netbird.rules import MOST_RULES, allocate, read_entries, rules_of, write_entries


def wish(*ports, host="100.64.0.1", uid="u"):
    return {"uid": uid, "host": host, "ports": {f"p{port}": port for port in ports}}


def listeners(entries):
    return {(key, entry["uid"], rule.port): rule.listen for key, entry in entries.items() for rule in rules_of(entry)}


wishes = st.dictionaries(
    st.sampled_from("abcdef"),
    st.builds(
        lambda ports, host, uid: wish(*ports, host=host, uid=uid),
        st.sets(st.integers(1, 60), min_size=1, max_size=40),
        st.sampled_from(["100.64.0.1", "fd00::1", "db.corp.test"]),
        st.sampled_from("uv"),
    ),
)


@settings(derandomize=True, deadline=None)
@given(st.lists(wishes, max_size=6))
def test_through_any_edits_ports_are_unique_stable_and_not_handed_on(history):
    entries = {}
    for now, wanted in enumerate(history):
        before, entries = listeners(entries), read_entries(write_entries(allocate(wanted, entries, now)))
        after = listeners(entries)
        assert {key: {field: entry[field] for field in wanted[key]} for key, entry in entries.items()} == wanted
        assert len(set(after.values())) == len(after)
        assert all(port in haproxy.PORTS and port < 32768 for port in after.values())
        for rule, port in after.items():
            assert port == before[rule] if rule in before else port not in before.values()
        assert allocate(wanted, entries, now + 1) == entries


def test_a_renamed_port_keeps_its_place():
    before = allocate({"a": wish(80)}, {}, 0)
    after = allocate({"a": wish() | {"ports": {"web": 80}}}, before, 1)
    assert after["a"]["listen"] == {"web": before["a"]["listen"]["p80"]}


def test_a_full_router_refuses_newcomers_and_growth_but_evicts_nobody():
    wanted = {f"m{index}": wish(*range(1, 101)) for index in range(MOST_RULES // 100)}
    full = allocate(wanted, {}, 0)
    assert len(listeners(full)) == MOST_RULES
    assert allocate({"first": wish(80)} | wanted | {"m0": wish(*range(1, 102))}, full, 1) == full


def test_a_full_router_can_swap_all_its_egresses_at_once():
    old, new = ({f"{age}{index}": wish(80) for index in range(MOST_RULES)} for age in ("old", "new"))
    assert allocate(new, allocate(old, {}, 0), 1).keys() == new.keys()


@settings(derandomize=True, deadline=None, max_examples=15)
@given(st.integers(1, 63), st.integers(1, 253))
def test_a_full_router_fits_its_config_map(name_length, host_length):
    one = wish(host="h" * host_length, uid="u" * 36) | {"ports": {"p" * 15: 65535}}
    wanted = {member_key("n" * name_length, f"{index:0{name_length}}"): one for index in range(MOST_RULES)}
    entries = allocate(wanted, {}, 2e9)
    files = haproxy.files(rule for entry in entries.values() for rule in rules_of(entry))
    assert len(entries) >= MOST_RULES // 2
    assert len(json.dumps(files)) + len(write_entries(entries)) < 2**20
