"""What a group makes of many members. tests/operator has its behaviour over time."""

import base64
import json

from hypothesis import given, settings
from hypothesis import strategies as st

from plugins.plugin_utils.plans.groups.egress import allocate
from plugins.plugin_utils.plans.groups.fleet import MAX_MEMBERS
from plugins.plugin_utils.plans.groups.records import dump
from tests.support.objects import World, resource

PORTS = st.sets(
    st.sampled_from([f"{protocol}-{number}" for protocol in ("tcp", "udp") for number in range(1, 60)]), max_size=99
)
MEMBERS = st.dictionaries(st.sampled_from("abcdefghijklmnopqrst"), PORTS)


@settings(derandomize=True, deadline=None)
@given(MEMBERS, MEMBERS)
def test_ports_never_clash_never_move_and_are_not_reused_at_once(first, second):
    before = allocate(first, [])
    after = allocate(second, [before])
    old, new = (
        {(key, port): number for key, ports in one.items() for port, number in ports.items()} for one in (before, after)
    )
    assert new.keys() == {(key, port) for key, ports in second.items() for port in ports}
    assert all(old.get(name, number) == number for name, number in new.items())
    assert len(set((old | new).values())) == len(old | new)


def routing(group_type, entries):
    """The ConfigMaps that a group writes, by name, for entries by namespace and name."""
    records = {
        f"svc_{namespace}_{name}": dump(
            {
                "kind": "Service",
                "namespace": namespace,
                "name": name,
                "created": f"{index:05}",
                "group": "g",
                "entry": entry,
                "has_proxy": False,
            }
        )
        for index, ((namespace, name), entry) in enumerate(entries.items())
    }
    world = World()
    view = {"records": records, "awaited": [], "objects": {}, "families": ["IPv4"], "certificates": {}}
    world.references = {"group": view}
    writes = world.plan(resource("ProxyGroup", "g", type=group_type))["routing"]
    config, roster = (write["body"] for write in writes if write["kind"] == "ConfigMap")
    files = {name: base64.b64decode(text).decode() for name, text in config["binaryData"].items()}
    return files, {key: json.loads(line) for key, line in roster["data"].items()}


def egress(ports=1):
    return {
        "type": "egress",
        "ip": "100.64.0.1",
        "fqdn": "",
        "ports": {f"tcp-{n + 1}": f"port-{n}" for n in range(ports)},
    }


def test_members_whose_usual_keys_are_alike_each_get_an_entry():
    files, _ = routing("egress", dict.fromkeys([("a-b", "c"), ("a", "b-c"), ("ts", "postrouting")], egress()))
    keys = list(json.loads(files["egress-services"]))
    assert (len(keys), "a-b-c" in keys, "ts-postrouting" in keys) == (3, True, False)


def test_the_newest_member_is_told_that_the_group_is_full():
    _, lines = routing("egress", {("shop", f"m{index}"): egress() for index in range(MAX_MEMBERS + 1)})
    assert [key for key, line in lines.items() if "group is full" in line["problem"]] == [f"svc_shop_m{MAX_MEMBERS}"]


def test_a_full_group_fits_its_config_maps():
    files, lines = routing("egress", {("n" * 63, f"{'m' * 55}{index}"): egress(99) for index in range(400)})
    assert any(line["problem"] for line in lines.values())
    assert max(len(files["egress-services"]), len(dump(lines))) < 2**20
