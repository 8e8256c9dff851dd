"""The results as a picture: one panel for each row that both operators ran."""

from math import ceil
from pathlib import Path

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from bench.results import Measurement, Results
from bench.rows import ROWS, Row
from bench.table import NAMES, bound, number, ratio
from lab.shell import LabError

_COLUMNS = 2
_COLOURS = ("#1f6feb", "#afb8c1")


def draw(results: Results, file: Path) -> None:
    panels = [
        (row, [ours, peer])
        for row in ROWS
        if (ours := results.figures(row.name, "meshwright")) and (peer := results.figures(row.name, "peer"))
    ]
    if not panels:
        raise LabError("no row has figures for both operators; run 'make bench PEER=...' first")
    lines = ceil(len(panels) / _COLUMNS)
    # The salt and the missing date make the file depend on the results alone.
    with rc_context({"svg.hashsalt": "meshwright", "font.size": 9, "figure.constrained_layout.hspace": 0.1}):
        figure = Figure(figsize=(11, 0.4 + 1.2 * lines), layout="constrained")
        for index, (row, measurements) in enumerate(panels, start=1):
            _draw_panel(figure.add_subplot(lines, _COLUMNS, index), row, measurements, ratio(row, results))
        figure.supxlabel(
            "Shorter is better. Bars are medians; lines span the runs. Each panel has its own scale.", size=9
        )
        figure.savefig(file, metadata={"Date": None})


def _draw_panel(axes: Axes, row: Row, measurements: list[Measurement], comparison: str) -> None:
    below = [each.median - min(each.values) for each in measurements]
    above = [max(each.values) - each.median for each in measurements]
    medians = [each.median for each in measurements]
    bars = axes.barh(list(NAMES.values()), medians, xerr=[below, above], color=_COLOURS, height=0.7)
    labels = [f"{bound(each)}{number(each.median)}{row.unit}" for each in measurements]
    axes.bar_label(bars, [f"{labels[0]}, {comparison}".removesuffix(", "), labels[1]], padding=4)
    axes.set_title(row.title, loc="left", size=9, weight="bold")
    axes.set_xlim(0, 1.6 * max(value for each in measurements for value in each.values) or 1)
    axes.invert_yaxis()
    axes.set_xticks([])
    axes.tick_params(length=0)
    axes.spines[["top", "right", "bottom"]].set_visible(False)
