# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reports as JSON, with the field names and the nanoseconds of clstats."""

import json
from collections.abc import Collection, Sequence

from . import text
from .report import CUT, KINDS, SECOND, SERIES, SIDES, Event, Report


def _summary(report: Report) -> dict[str, object]:
    summary: dict[str, object] = {
        "frames": report.frames,
        "duration": round(report.duration * SECOND),
    }
    for kind in KINDS:
        events = report.events_of(kind)
        summary[f"{kind}-count"] = len(events)
        if kind != CUT:
            summary[f"{kind}-duration"] = sum(round(event.duration * SECOND) for event in events)
    if report.bars:
        summary.update(zip(SIDES, report.bars, strict=True))
    summary["scan"] = report.scan or "unknown"
    for name, series in ("max-cll", "light-max"), ("max-fall", "light-mean"):
        if spread := report.spread(series):
            summary[name] = spread[2]
    return summary


def _event(event: Event) -> dict[str, object]:
    fields = {"type": event.kind, "stream-time": round(event.start * SECOND), "frame": event.frame}
    if event.kind == CUT:
        return {**fields, "scene-score": event.score}
    return {**fields, "duration": round(event.duration * SECOND)}


def _file(report: Report, fail_on: Collection[str]) -> dict[str, object]:
    return {
        "file": text.unicode(report.path),
        "outcome": text.outcome(report, fail_on),
        "error": report.problem,
        "warnings": report.warnings,
        "summary": _summary(report),
        "measures": {
            name: dict(zip(("min", "mean", "max"), spread, strict=True))
            for name in SERIES[1:]
            if (spread := report.spread(name))
        },
        "events": [_event(event) for event in report.events],
    }


def render(reports: Sequence[Report], fail_on: Collection[str]) -> str:
    return json.dumps({"files": [_file(report, fail_on) for report in reports]}, indent=2) + "\n"
