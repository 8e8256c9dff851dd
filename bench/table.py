"""The results as a Markdown table, which reads as well in a terminal."""

from bench.results import Measurement, Results, SubjectName
from bench.rows import ROWS, SECONDS, Row
from bench.targets import No, Scales

NAMES: dict[SubjectName, str] = {"meshwright": "Meshwright", "peer": "Tailscale's operator"}


def render(results: Results) -> str:
    lines = [["Work", *NAMES.values(), "Ratio", "Target", "Result"]]
    for row in ROWS:
        figures = [_figure(row, results, subject) for subject in NAMES]
        lines.append(
            [row.title, *figures, ratio(row, results), ", ".join(map(str, row.targets)), verdict(row, results)]
        )
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    table = [f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines]
    return "\n".join([*table, "", *_provenance(results)])


def number(value: float) -> str:
    return f"{value:.{2 if value < 10 else 1 if value < 100 else 0}f}"


def bound(measurement: Measurement) -> str:
    return "over " if measurement.unfinished else ""


def ratio(row: Row, results: Results) -> str:
    ours, peer = (results.figures(row.name, subject) for subject in NAMES)
    for target in row.targets:
        if isinstance(target, Scales) and ours and (smaller := results.figures(target.smaller_row, "meshwright")):
            return f"{number(ours.median / smaller.median)}x the time for {target.smaller_work}"
    if not (ours and peer and ours.median and peer.median) or ours.unfinished:
        return ""
    less, more = ("faster", "slower") if row.unit == SECONDS else ("less", "more")
    low, high = sorted((ours.median, peer.median))
    return f"{bound(peer)}{number(high / low)}x {less if ours.median <= peer.median else more}"


def verdict(row: Row, results: Results) -> str:
    ours = results.rows.get(row.name, {}).get("meshwright")
    if ours is None:
        return "not measured"
    if ours.error or ours.unfinished:
        return "failed"
    if not row.targets:
        return ""
    met = [target.is_met(ours, row.name, results) for target in row.targets]
    return "missed" if False in met else "not compared" if None in met else "met"


def _figure(row: Row, results: Results, subject: SubjectName) -> str:
    measurement = results.rows.get(row.name, {}).get(subject)
    if measurement is None:
        return ""
    if measurement.error:
        return "failed"
    values = measurement.values
    spread = f" ({number(min(values))}-{number(max(values))})" if len(values) > 1 else ""
    counts = [f"{target.fact}: {measurement.most(target.fact):.0f}" for target in row.targets if isinstance(target, No)]
    return ", ".join([f"{bound(measurement)}{number(measurement.median)}{row.unit}{spread}", *counts])


def _provenance(results: Results) -> list[str]:
    machine = results.machine
    lines = [
        "- Each figure is a median, with the lowest and highest in brackets if there were several runs.",
        f"- Machine: {machine.cores} cores of {machine.processor}, {machine.memory_gib} GiB, Linux {machine.linux}, "
        f"Kubernetes {machine.kubernetes}.",
    ]
    for subject, name in NAMES.items():
        taken = [by_subject[subject] for by_subject in results.rows.values() if subject in by_subject]
        occasions = {(each.version, each.date, each.commit) for each in taken}
        lines += [
            f"- {name} {version}: measured on {date} from commit {commit}."
            for version, date, commit in sorted(occasions)
        ]
    return lines
