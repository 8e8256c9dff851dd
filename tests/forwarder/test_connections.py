"""What happens to a connection on its way through the forwarder."""

import random
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2
import pytest

from plugins.plugin_utils.plans.netbird import haproxy
from plugins.plugin_utils.plans.netbird.haproxy import PORTS, Rule, State

PAGE = Rule(PORTS[0], "192.0.2.10", 80)
ECHO = Rule(PORTS[1], "192.0.2.10", 7)


def echoes(connection):
    connection.sendall(b"ping")
    return connection.recv(4) == b"ping"


@pytest.mark.parametrize("family", [0, 1])
def test_either_family_reaches_either_family(pod, forward, family):
    rules = [PAGE, Rule(PORTS[-1], "2001:db8::10", 80)]
    assert forward(*rules) == [State.FORWARDING] * 2
    assert [pod.fetch(rule, family) for rule in rules] == ["Hello from 192.0.2.10", "Hello from 2001:db8::10"]


def test_it_answers_probes_and_listens_on_the_pods_addresses_only(forward):
    forward(PAGE)
    assert httpx2.get(f"http://192.0.2.1:{haproxy.HEALTH_PORT}/", trust_env=False).status_code == 200
    with pytest.raises(ConnectionRefusedError):
        socket.create_connection(("192.0.2.11", PAGE.listen))


def test_a_rule_changes_and_goes(pod, forward):
    forward(PAGE)
    forward(Rule(PAGE.listen, "192.0.2.11", 80))
    assert pod.fetch(PAGE) == "Hello from 192.0.2.11"
    forward()
    assert pod.fetch(PAGE) == ""


def test_500_rules_arrive_one_by_one_in_one_worker_and_drop_nothing(pod, forward):
    rules = [ECHO]
    forward(*rules)
    workers = pod.workers()
    with ExitStack() as stack:
        connections = []
        for listen in PORTS[2:502]:
            connections.append(stack.enter_context(pod.connect(ECHO)))
            assert echoes(connections[-1])
            rules.append(Rule(listen, "192.0.2.11", 80))
            pod.mount(haproxy.files(rules))
        forward(*rules[1:])
        assert all(map(echoes, connections))
    assert {pod.fetch(rule) for rule in rules[1:]} == {"Hello from 192.0.2.11"}
    assert pod.workers() == workers


def test_every_port_can_have_a_rule(pod, forward):
    rules = [Rule(listen, "192.0.2.10", 80) for listen in PORTS]
    assert set(forward(*rules)) == {State.FORWARDING}
    assert pod.fetch(rules[-1]) == "Hello from 192.0.2.10"


@pytest.mark.parametrize("host", ["192.0.2.10", "echo.corp.test"])
@pytest.mark.parametrize("size", [1, 3_000_000])
def test_a_client_that_half_closes_at_once_gets_the_whole_reply(pod, forward, host, size):
    pod.names["echo.corp.test"] = ["192.0.2.10"]
    rule, data = Rule(PORTS[0], host, 7), random.Random(size).randbytes(size)
    forward(rule)
    with pod.connect(rule) as connection, ThreadPoolExecutor() as pool:
        reply = pool.submit(connection.makefile("rb").read)
        connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)
        assert reply.result() == data + b"Goodbye\n"


@pytest.mark.parametrize("first_to_close", ["client", "server"])
def test_a_side_that_half_closes_still_hears_the_other(pod, forward, first_to_close):
    with socket.create_server(("192.0.2.10", 0)) as server:
        server.settimeout(30)
        rule = Rule(PORTS[0], *server.getsockname())
        forward(rule)
        with pod.connect(rule) as client, server.accept()[0] as accepted:
            accepted.sendall(b"banner")
            assert client.recv(6) == b"banner"
            closer, other = (client, accepted) if first_to_close == "client" else (accepted, client)
            closer.shutdown(socket.SHUT_WR)
            assert other.recv(1) == b""
            other.sendall(b"answer")
            assert closer.recv(6) == b"answer"


def test_an_idle_connection_has_keep_alives_on_both_sides_and_weeks_to_live(pod, forward, eventually):
    forward(ECHO)
    with pod.connect(ECHO) as connection, socket.socket(socket.AF_UNIX) as master:
        assert echoes(connection)
        master.connect(str(pod.home / "sockets/master"))
        master.sendall(b"@1 show sess\n")
        master.shutdown(socket.SHUT_WR)
        (session,) = (line for line in master.makefile() if "fe=egress" in line)
        assert re.search(r"\brx=2[34]d", session), session
        sides = f"sport = :{ECHO.listen} or dport = :{ECHO.port}"
        timers = ["ss", "-Hto", "state", "established", sides]
        # A socket shows its retransmission timer instead until its last byte has been acknowledged.
        eventually(lambda: subprocess.check_output(timers).count(b"keepalive") == 2, "both keep-alive timers", 30)


def test_a_closed_port_and_a_loop_cost_only_their_own_rules(pod, forward):
    closed, loop = Rule(PORTS[2], "192.0.2.10", 81), Rule(PORTS[3], "192.0.2.1", PORTS[3])
    forward(PAGE, closed, loop)
    assert [pod.fetch(rule) for rule in (closed, loop, PAGE)] == ["", "", "Hello from 192.0.2.10"]


@pytest.mark.parametrize("host", ["127.0.0.1", "0.0.0.0", "::1", "::", "::ffff:127.0.0.1", "1.2.3.4.5"])
def test_a_rules_file_edited_by_hand_cannot_lead_to_loopback(pod, host):
    pod.mount(haproxy.files([]) | {"rules": f"1\nnonsense\nab {PORTS[0]} {host} 80\ncd {PORTS[1]} 192.0.2.10 80\n"})
    pod.start()
    assert [pod.fetch(rule) for rule in (PAGE, ECHO)] == ["", "Hello from 192.0.2.10"]


def test_a_refused_report_is_repeated_with_the_current_token(pod, forward, eventually):
    forward()
    pod.token = "second"
    pod.mount(haproxy.files([PAGE]))
    eventually(lambda: pod.refusals, "a refusal")
    (pod.home / "account/token").write_text(pod.token)
    eventually(lambda: pod.report == {PAGE.id: State.FORWARDING}, "the report", 30)
