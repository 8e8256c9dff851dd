"""Verdicts and figures, from results with known answers."""

import pytest

from bench import table
from bench.results import Machine, Measurement, Results, Sample
from bench.rows import ROWS
from lab.shell import LabError

MACHINE = Machine(processor="Test", cores=2, memory_gib=8, linux="6.1", kubernetes="v1.34.3")
ROW = {row.name: row for row in ROWS}


def measured(*values, error=None, unfinished=False, **facts):
    samples = [
        Sample(value=value, unfinished=unfinished, facts={name: each[run] for name, each in facts.items()})
        for run, value in enumerate(values)
    ]
    return Measurement(version="1.0", commit="abc1234", date="2027-01-02", samples=samples, error=error)


def results_of(row, ours=None, peer=None):
    results = Results(machine=MACHINE)
    for subject, measurement in (("meshwright", ours), ("peer", peer)):
        if measurement:
            results.record(row, subject, measurement)
    return results


@pytest.mark.parametrize(
    ("row", "ours", "peer", "verdict"),
    [
        ("create", measured(10), measured(40), "met"),
        ("create", measured(10.1), measured(40), "missed"),
        ("create", measured(9, 10, 100), measured(1, 40, 41), "met"),
        ("create", measured(10), None, "not compared"),
        ("create", measured(10), measured(error="it exited"), "not compared"),
        ("create", None, measured(40), "not measured"),
        ("create", measured(error="out of memory"), measured(40), "failed"),
        ("restart", measured(1, 1, writes=[0, 0], keys=[0, 0]), measured(4), "met"),
        ("restart", measured(1, 1, 1, writes=[0, 1, 0], keys=[0, 0, 0]), measured(40), "missed"),
        ("restart", measured(1, writes=[0], keys=[1]), None, "missed"),
        ("ingress-edit", measured(3), measured(60), "met"),
        ("ingress-edit", measured(3.1), measured(60), "missed"),
        ("ingress", measured(3), measured(2), ""),
        ("ingress", measured(error="no reply"), measured(2), "failed"),
        ("group-egress-roll", measured(0, 0, 0), measured(0), "met"),
        ("group-egress-roll", measured(0, 0, 1), measured(5), "missed"),
        ("group-ingress-roll", measured(0), measured(0), "met"),
        ("group-ingress-roll", measured(4), measured(4), "met"),
        ("group-ingress-roll", measured(5), measured(4), "missed"),
        ("group-egress-200", measured(10, restarts=[1]), measured(360), "missed"),
        ("group-egress-200", measured(90, restarts=[0]), measured(360, unfinished=True), "met"),
        ("group-egress-200", measured(91, restarts=[0]), measured(360, unfinished=True), "not compared"),
        ("group-egress-200", measured(360, restarts=[0], unfinished=True), measured(2000), "failed"),
        ("netbird-open", measured(0, 0, 0), None, "met"),
        ("netbird-open", measured(0, 1, 0), None, "missed"),
        ("memory", measured(200, 210, 255), None, "met"),
        ("memory", measured(200, 210, 256), None, "missed"),
        ("idle", measured(0.9, writes=[0]), None, "met"),
        ("idle", measured(1.0, writes=[0]), None, "missed"),
    ],
)
def test_verdict(row, ours, peer, verdict):
    assert table.verdict(ROW[row], results_of(row, ours, peer)) == verdict


@pytest.mark.parametrize(("seconds", "verdict", "ratio"), [(88, "met", "11.0x"), (96, "missed", "12.0x")])
def test_the_large_fleet_is_judged_against_our_own_small_one(seconds, verdict, ratio):
    results = results_of("create-2000", measured(seconds))
    assert table.verdict(ROW["create-2000"], results) == "not compared"
    results.record("create", "meshwright", measured(8))
    assert table.verdict(ROW["create-2000"], results) == verdict
    assert table.ratio(ROW["create-2000"], results) == f"{ratio} the time for 200"


@pytest.mark.parametrize(
    ("row", "ours", "peer", "ratio"),
    [("route", 0.5, 70, "140x faster"), ("reply", 3, 2, "1.50x slower"), ("memory", 220, 110, "2.00x more")],
)
def test_a_ratio_says_who_is_ahead(row, ours, peer, ratio):
    assert table.ratio(ROW[row], results_of(row, measured(ours), measured(peer))) == ratio


@pytest.mark.parametrize(("ours", "peer"), [(0, 0), (0, 3), (3, 0)])
def test_a_count_of_zero_has_no_ratio(ours, peer):
    assert table.ratio(ROW["group-egress-roll"], results_of("group-egress-roll", measured(ours), measured(peer))) == ""


def test_a_wait_that_was_given_up_is_shown_as_a_bound():
    ours, peer = measured(30, restarts=[0]), measured(360, restarts=[0], unfinished=True)
    text = table.render(results_of("group-service-200", ours, peer))
    assert "over 360 s" in text
    assert "over 12.0x faster" in text


def test_a_line_has_the_median_the_spread_and_the_worst_counts():
    ours = measured(4, 6, 5, writes=[0, 2, 0], keys=[0, 0, 0])
    text = table.render(results_of("restart", ours, measured(30, writes=[600], keys=[0])))
    line = next(line for line in text.splitlines() if "Restart" in line)
    assert [cell.strip() for cell in line.split("|")[2:-1]] == [
        "5.00 s (4.00-6.00), writes: 2, keys: 0",
        "30.0 s, writes: 600, keys: 0",
        "6.00x faster",
        "no writes, no keys, 4x faster",
        "missed",
    ]


def test_a_new_measurement_replaces_only_its_own_kind(tmp_path):
    file = tmp_path / "bench.json"
    results_of("create", measured(12), measured(40)).save(file)
    resumed = Results.resume(file, MACHINE)
    resumed.record("create", "meshwright", measured(8))
    assert resumed == results_of("create", measured(8), measured(40))


def test_results_from_another_machine_are_refused(tmp_path):
    file = tmp_path / "bench.json"
    results_of("create", measured(12)).save(file)
    with pytest.raises(LabError, match="another machine"):
        Results.resume(file, MACHINE.model_copy(update={"cores": 16}))


def test_a_damaged_file_is_named(tmp_path):
    file = tmp_path / "bench.json"
    file.write_text("{")
    with pytest.raises(LabError, match=r"bench\.json is not a result"):
        Results.resume(file, MACHINE)
