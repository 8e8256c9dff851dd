"""Rows that share their work."""

from unittest.mock import Mock

import pytest

from bench.measure import take_all
from bench.results import Sample
from bench.rows import Row
from bench.stage import Pods
from lab.shell import LabError


def pair(work, **fields):
    return [Row(part, part, work, Pods.RUN, [], part=part, **fields) for part in ("new", "edit")]


def two_parts(stage, runs):
    yield from [Sample(value=2, part="new")] * runs
    yield from [Sample(value=1, part="edit")] * runs


def outcomes(rows, subject="meshwright"):
    taken = take_all(Mock(), subject, rows, 2)
    return {row.name: error or [sample.value for sample in samples] for row, samples, error in taken}


@pytest.mark.parametrize(("first", "expected"), [(0, {"new": [2, 2], "edit": [1, 1]}), (1, {"edit": [1, 1]})])
def test_the_work_is_done_once_and_each_row_gets_its_part(first, expected):
    work = Mock(wraps=two_parts)
    assert outcomes(pair(work)[first:]) == expected
    assert work.call_count == 1


def test_a_failure_fails_both_rows():
    assert outcomes(pair(Mock(side_effect=LabError("no reply")))) == {"new": "no reply", "edit": "no reply"}


def test_rows_that_the_peer_cannot_do_are_left_out():
    assert outcomes(pair(two_parts, most_runs={"peer": 0}), "peer") == {}
