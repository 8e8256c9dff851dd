"""Takes each operator through the rows, and leaves the lab as it was."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path

from bench.api import Api
from bench.control import Control
from bench.results import Machine, Measurement, Results, Sample, SubjectName
from bench.rows import Row
from bench.stage import Pods, Stage
from bench.subjects.base import Subject
from bench.subjects.meshwright import Meshwright, deployment_stopped
from bench.subjects.peer import installed_peer
from bench.sweep import refuse_other_proxies
from bench.usage import OUTSIDE
from lab.paths import CHECKOUT, KUBECONFIG
from lab.shell import LabError, run, step

_TOLERATED_SHARE = 0.05


def measure(rows: Sequence[Row], runs: int, *, ours: bool, peer: Path | None, file: Path) -> list[Measurement]:
    """Each measurement goes into `file` as soon as it is taken, in place of the last one of its kind."""
    api, control = Api(KUBECONFIG), Control()
    results = Results.resume(file, Machine.here(api.get("/version")["gitVersion"]))
    commit = run("git", "describe", "--always", "--dirty", cwd=CHECKOUT).strip()
    refuse_other_proxies(api)
    taken = []
    with deployment_stopped(api) as template:
        subjects: dict[SubjectName, AbstractContextManager[Subject]] = {}
        if ours:
            subjects["meshwright"] = nullcontext(Meshwright(api, template))
        if peer:
            subjects["peer"] = installed_peer(peer, control, template)
        for name, installation in subjects.items():
            with installation as subject:
                stage, version = Stage(api, control, subject), subject.version()
                try:
                    for row, samples, error in take_all(stage, name, rows, runs):
                        date = datetime.now(UTC).date().isoformat()
                        taken.append(
                            Measurement(version=version, commit=commit, date=date, samples=samples, error=error)
                        )
                        results.record(row.name, name, taken[-1])
                        results.save(file)
                finally:
                    with step("Cleaning up"):
                        stage.set_pods(Pods.RUN)
    return taken


def take_all(
    stage: Stage, name: SubjectName, rows: Sequence[Row], runs: int
) -> Iterator[tuple[Row, list[Sample], str | None]]:
    for _, neighbours in groupby((row for row in rows if row.runs(name, runs)), key=lambda row: row.work):
        group = list(neighbours)
        with step(f"{name}: {'; '.join(row.title for row in group)}"):
            samples, error = _take(stage, group, group[0].runs(name, runs))
        for row in group:
            yield row, [sample for sample in samples if sample.part == row.part], error


def _take(stage: Stage, neighbours: list[Row], runs: int) -> tuple[list[Sample], str | None]:
    row, units = neighbours[0], {each.part: each.unit for each in neighbours}
    stage.set_pods(row.pods)
    samples = []
    try:
        for sample in row.work(stage, runs):
            stage.subject.check()
            part = f"{sample.part}: " if sample.part else ""
            print(f"    {part}{sample.value:.2f}{units.get(sample.part, '')}{_disturbance(sample)}", file=sys.stderr)
            samples.append(sample)
    except LabError as error:
        print(f"    failed: {error}", file=sys.stderr)
        return [], str(error)
    return samples, None


def _disturbance(sample: Sample) -> str:
    outside = sample.cpu_seconds.get(OUTSIDE, 0)
    if outside <= _TOLERATED_SHARE * sum(sample.cpu_seconds.values()):
        return ""
    return f", but programs {OUTSIDE} took {outside:.1f} s of CPU; measure this row again"
