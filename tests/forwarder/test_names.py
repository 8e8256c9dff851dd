"""Targets by name."""

from plugins.plugin_utils.plans.netbird import haproxy
from plugins.plugin_utils.plans.netbird.haproxy import PORTS, Rule, State

WIKI = Rule(PORTS[0], "Wiki.corp.test", 80)


def rules_for(names):
    return [Rule(listen, name, 80) for listen, name in zip(PORTS, names, strict=False)]


def test_names_of_either_family_and_ipv4_first(pod, forward):
    pod.names |= {
        "four.test": ["192.0.2.10"],
        "six.test": ["2001:db8::10"],
        "both.test": ["2001:db8::10", "192.0.2.11"],
    }
    rules = rules_for(pod.names)
    forward(*rules)
    assert [pod.fetch(rule).split()[-1] for rule in rules] == ["192.0.2.10", "2001:db8::10", "192.0.2.11"]


def test_a_name_appears_moves_and_goes(pod, forward, eventually):
    assert forward(WIKI) == [State.UNRESOLVED]
    for address in ("192.0.2.10", "192.0.2.11"):
        pod.names["wiki.corp.test"] = [address]
        eventually(lambda page=f"Hello from {address}": pod.fetch(WIKI) == page, address, 30)
    assert pod.report == {WIKI.id: State.FORWARDING}
    pod.names.clear()
    eventually(lambda: pod.report == {WIKI.id: State.UNRESOLVED}, "the name to go", 30)
    assert pod.fetch(WIKI) == ""


def test_bad_names_affect_only_their_own_rules(pod, forward):
    pod.names |= {"silent.test": None, "good.test": ["192.0.2.10"]}
    rules = rules_for(["missing.test", "silent.test", f"{'x' * 70}.test", "good.test"])
    assert forward(*rules) == [State.UNRESOLVED] * 3 + [State.FORWARDING]
    assert [pod.fetch(rule) for rule in rules] == ["", "", "", "Hello from 192.0.2.10"]


def test_500_names(pod, forward):
    pod.names |= {f"host-{number}.test": [f"192.0.2.{10 + number % 2}"] for number in range(500)}
    rules = rules_for(pod.names)
    forward(*rules)
    assert [pod.fetch(rule) for rule in rules] == [f"Hello from {address}" for (address,) in pod.names.values()]


def test_the_client_takes_over_resolv_conf_late_and_no_connection_drops(pod, forward, eventually):
    pod.names["wiki.corp.test"] = ["192.0.2.10"]
    echo = Rule(PORTS[1], "192.0.2.10", 7)
    pod.use_resolver("192.0.2.54")
    assert forward(WIKI, echo) == [State.UNRESOLVED, State.FORWARDING]
    with pod.connect(echo) as connection:
        pod.use_resolver("192.0.2.53")
        eventually(lambda: pod.report.get(WIKI.id) is State.FORWARDING, "the name", 30)
        assert pod.fetch(WIKI) == "Hello from 192.0.2.10"
        connection.sendall(b"ping")
        assert connection.recv(4) == b"ping"
        assert len(pod.workers()) == 2
    eventually(lambda: len(pod.workers()) == 1, "the old worker to end", 30)


def test_the_client_takes_over_resolv_conf_while_haproxy_starts(pod, eventually):
    """The master drops the first request for a reload, since it is not yet listening."""
    pod.names["wiki.corp.test"] = ["192.0.2.10"]
    pod.use_resolver("192.0.2.54")
    files = haproxy.files([WIKI])
    rewrite = 'local file = io.open("/etc/resolv.conf", "w") file:write("nameserver 192.0.2.53") file:close()'
    pod.mount(files | {"main.lua": f"{files['main.lua']}core.register_init(function() {rewrite} end)"})
    pod.start()
    eventually(lambda: pod.fetch(WIKI) == "Hello from 192.0.2.10", "the name", 30)


def test_a_name_that_leads_to_loopback_is_turned_away(pod, forward):
    """The page is served on loopback too, so a forwarder without the guard would return it."""
    addresses = ["127.0.0.1", "127.8.9.10", "0.0.0.0", "::1", "::", "::ffff:127.0.0.1"]
    pod.names |= {f"host-{number}.test": [address] for number, address in enumerate(addresses)}
    rules = rules_for(pod.names)
    assert set(forward(*rules)) == {State.FORBIDDEN}
    assert {pod.fetch(rule) for rule in rules} == {""}


def test_a_name_that_moves_to_loopback_loses_its_address(pod, forward, eventually):
    pod.names["wiki.corp.test"] = ["192.0.2.10"]
    forward(WIKI)
    pod.names["wiki.corp.test"] = ["127.0.0.1"]
    eventually(lambda: pod.report == {WIKI.id: State.FORBIDDEN}, "the refusal", 30)
    assert pod.fetch(WIKI) == ""


def test_a_name_that_leads_to_a_link_local_address_is_reported_forbidden(pod, forward):
    """No connection is made: the report alone shows the verdict."""
    addresses = ["169.254.7.7", "fe80::7", "febf::7", "::ffff:169.254.7.7"]
    pod.names |= {f"host-{number}.test": [address] for number, address in enumerate(addresses)}
    assert set(forward(*rules_for(pod.names))) == {State.FORBIDDEN}
