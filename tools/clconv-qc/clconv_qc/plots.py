# SPDX-License-Identifier: LGPL-2.1-or-later
"""Draws a report's time lines. No text from a file goes into them."""

import io
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator, MultipleLocator

from .report import CUT, KINDS, Report
from .text import NAMES, time_code

COLORS = {"black": "#475569", "freeze": "#0284c7", "gap": "#dc2626", CUT: "#d97706"}
INK, RULE = "#334155", "#e2e8f0"
COLUMNS = 1000
# More cuts than this would hide the lines, so they are marked only above them.
CUTS_ACROSS = 60
CLOCK_STEPS = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800)


class Line(NamedTuple):
    series: str
    label: str
    color: str


PANELS = {
    "Levels, in 8-bit units": (
        Line("level-max", "greatest", "#a5b4fc"),
        Line("level-min", "least", "#94a3b8"),
        Line("level-mean", "mean", "#4338ca"),
    ),
    "Motion (temporal information)": (Line("ti", "", "#0f766e"),),
    "Sharpness (variance of the Laplacian)": (Line("sharpness", "", "#9d174d"),),
    "Light, in nits": (
        Line("light-max", "greatest", "#a5b4fc"),
        Line("light-mean", "mean", "#4338ca"),
    ),
}


class TimeAxis:
    """Shares the frames out among the columns of a plot."""

    def __init__(self, report: Report) -> None:
        times = np.asarray(report.series("time"))
        self._order = np.argsort(times, kind="stable")
        times = times[self._order]
        self.start = float(times[0])
        self.span = max(float(times[-1]), report.end, self.start + 0.001) - self.start
        columns = ((times - self.start) * (COLUMNS / self.span)).astype(int)
        self._firsts = np.flatnonzero(np.diff(columns, prepend=-1))
        self._times = times[self._firsts]

    def outline(self, series: object) -> tuple[Any, Any]:
        """Each column's least, greatest and last value, so that no spike is lost."""
        values = np.asarray(series)[self._order]
        least = np.fmin.reduceat(values, self._firsts)
        greatest = np.fmax.reduceat(values, self._firsts)
        last = values[np.append(self._firsts[1:], len(values)) - 1]
        x = np.append(np.repeat(self._times, 3), self.start + self.span)
        return x, np.append(np.column_stack((least, greatest, last)), last[-1])

    def runs(self, report: Report, kind: str) -> list[tuple[float, float]]:
        """The start and length of each event, wide enough to see."""
        least = self.span / COLUMNS
        return [(event.start, max(event.duration, least)) for event in report.events_of(kind)]


def _mark_events(strip: Any, panels: list[Any], report: Report, axis: TimeAxis) -> None:  # noqa: ANN401
    for row, kind in enumerate(KINDS):
        runs, color = axis.runs(report, kind), COLORS[kind]
        strip.broken_barh(runs, (row - 0.35, 0.7), color=color, linewidth=0.4)
        if kind != CUT or len(runs) <= CUTS_ACROSS:
            for panel in panels:
                style = {"color": color, "alpha": 0.5 if kind == CUT else 0.15, "linewidth": 0}
                panel.broken_barh(runs, (0, 1), transform=panel.get_xaxis_transform(), **style)
    strip.set_yticks(range(len(KINDS)), [NAMES[kind] for kind in KINDS])
    strip.set_ylim(len(KINDS) - 0.5, -0.5)


def draw(report: Report) -> bytes:
    """A PNG, for a report that has frames."""
    axis = TimeAxis(report)
    shown = {
        title: lines
        for title, lines in PANELS.items()
        if not np.isnan(np.asarray(report.series(lines[0].series))).all()
    }
    height = 1.3 + 1.35 * len(shown)
    figure = Figure(figsize=(11, height), dpi=200)
    ratios = {"height_ratios": [0.6] + [1] * len(shown), "hspace": 0.36}
    strip, *panels = figure.subplots(len(shown) + 1, sharex=True, gridspec_kw=ratios)
    figure.subplots_adjust(left=0.07, right=0.97, top=1 - 0.28 / height, bottom=0.3 / height)

    for panel, lines in zip(panels, shown.values(), strict=True):
        for line in lines:
            x, y = axis.outline(report.series(line.series))
            panel.step(x, y, where="post", color=line.color, label=line.label, linewidth=0.9)
        top = max(panel.get_ylim()[1], 1)
        panel.set_ylim(-0.03 * top, top)
        panel.yaxis.set_major_locator(MaxNLocator(4))
        panel.grid(axis="y", color=RULE, linewidth=0.6)
        if len(lines) > 1:
            place = {"loc": "lower right", "bbox_to_anchor": (1, 1), "borderaxespad": 0}
            panel.legend(ncol=len(lines), frameon=False, fontsize=8, labelcolor=INK, **place)
    # The grid of the levels shows the limited range.
    panels[0].set(ylim=(-8, 263), yticks=(16, 128, 235))
    _mark_events(strip, panels, report, axis)

    for panel, title in zip([strip, *panels], ["Events", *shown], strict=True):
        panel.set_title(title, loc="left", fontsize=9, fontweight="bold", color=INK, pad=5)
        panel.tick_params(labelsize=8, length=0, colors=INK)
        panel.spines[:].set_color(RULE)
        panel.set_axisbelow(True)
    strip.set_xlim(axis.start, axis.start + axis.span)
    steps = [step for step in CLOCK_STEPS if 2 <= axis.span / step <= 10]
    if steps:
        strip.xaxis.set_major_locator(MultipleLocator(steps[0]))
    strip.xaxis.set_major_formatter(FuncFormatter(lambda x, _: time_code(x).removesuffix(".000")))

    png = io.BytesIO()
    figure.savefig(png, format="png", metadata={"Software": None})
    return png.getvalue()
