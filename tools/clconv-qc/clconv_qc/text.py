# SPDX-License-Identifier: LGPL-2.1-or-later
"""A report in words."""

import os
from collections.abc import Collection

from .report import CUT, KINDS, SIDES, Report

NAMES = {"black": "Black", "freeze": "Frozen", "gap": "Gap", CUT: "Scene cut"}
SCANS = {"tff": "interlaced, top field first", "bff": "interlaced, bottom field first"}
LISTED = 3


def unicode(path: str) -> str:
    """A file's name, with the bytes that are not UTF-8 written as escapes."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


def printable(text: str) -> str:
    """With escapes for whatever could begin a line, steer a terminal or reorder text."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def name(path: str) -> str:
    return printable(unicode(path))


def time_code(seconds: float) -> str:
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def failures(report: Report, fail_on: Collection[str]) -> list[str]:
    return [kind for kind in KINDS if kind in fail_on and report.events_of(kind)]


def outcome(report: Report, fail_on: Collection[str]) -> str:
    if report.problem:
        return "incomplete" if report.frames else "unreadable"
    if failures(report, fail_on):
        return "failed"
    return "passed" if fail_on else "measured"


def headline(report: Report, fail_on: Collection[str]) -> str:
    result, kinds = outcome(report, fail_on), failures(report, fail_on)
    return f"{result} on {', '.join(kinds)}" if result == "failed" else result


def facts(report: Report) -> dict[str, str]:
    """What the video is like, under a label each."""
    size = "{}x{} ".format(*report.size) if report.size else ""
    found = {
        "Length": f"{time_code(report.duration)}, {report.frames:,} frames",
        "Picture": printable(f"{size}{report.format}"),
    }
    if report.scan:
        found["Scan"] = SCANS.get(report.scan) or printable(str(report.scan))
    if report.bars:
        sides = zip(SIDES, report.bars, strict=True)
        bars = [f"{side.removeprefix('crop-')} {width}" for side, width in sides if width]
        found["Bars"] = ", ".join(bars) or "none"
    if outside := report.spread("out-of-range"):
        found["Out of range"] = f"at most {outside[2]:.2%} of a frame" if outside[2] else "none"
    if (peak := report.spread("light-max")) and (mean := report.spread("light-mean")):
        found["Light"] = f"MaxCLL {peak[2]:.0f}, MaxFALL {mean[2]:.0f} nits"
    return found


def verdict(report: Report, fail_on: Collection[str]) -> str:
    rows = facts(report) if report.frames else {}
    for kind in KINDS:
        if events := report.events_of(kind):
            total = "" if kind == CUT else f", {sum(e.duration for e in events):.2f} s in all"
            starts = ", ".join(time_code(event.start) for event in events[:LISTED])
            more = ", ..." if len(events) > LISTED else ""
            rows[NAMES[kind]] = f"{len(events):,}{total}, at {starts}{more}"
    if report.frames and not report.events:
        rows["Events"] = "none"
    lines = [f"  {label:<13} {value}" for label, value in rows.items()]
    return "\n".join([f"{name(report.path)}: {headline(report, fail_on)}", *lines])
