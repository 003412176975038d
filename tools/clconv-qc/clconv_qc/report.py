# SPDX-License-Identifier: LGPL-2.1-or-later
"""What is known of one file, built from the records that clstats gives."""

import math
from array import array
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

# A frame or an event, by clstats' field names. Numbers may still be text, and
# what is unknown is absent or None.
Record = Mapping[str, Any]
# Is told the share of a file that is done, if that is known.
Progress = Callable[[float | None], None]

SECOND = 1e9
CUT = "scene-cut"
KINDS = ("black", "freeze", "gap", CUT)
SIDES = ("crop-left", "crop-right", "crop-top", "crop-bottom")
COPIED = ("luma-average", "out-of-range", "si", "ti", "sharpness", "light-max", "light-mean")
SERIES = ("time", "level-min", "level-mean", "level-max", *COPIED)
# All that is read of a record.
FIELDS = (
    *("timestamp", "stream-time", "duration", "frame", "format", "depth", "scan", "scene-score"),
    *(f"{component}-{figure}" for component in "yrgb" for figure in ("min", "mean", "max")),
    *SIDES,
    *COPIED,
)


class Unreadable(Exception):
    """Why a file could not be read to its end, in words for the user."""


@dataclass
class Event:
    """Times are in seconds, as a player shows them."""

    kind: str
    start: float
    frame: int | None
    duration: float = 0.0
    score: float | None = None
    # JPEG pictures of the frame before the event, and of its first.
    before: bytes | None = None
    first: bytes | None = None


def _time(record: Record, otherwise: float) -> float:
    time = record.get("stream-time")
    if time is None:
        time = record.get("timestamp")
    return otherwise if time is None else float(time) / SECOND


def _levels(record: Record) -> tuple[float, float, float]:
    """The least, mean and greatest level, in 8-bit units."""
    unit = 2 ** (float(record["depth"]) - 8)
    if "y-mean" in record:
        low, mean, high = float(record["y-min"]), float(record["y-mean"]), float(record["y-max"])
    else:
        low = min(float(record[f"{component}-min"]) for component in "rgb")
        high = max(float(record[f"{component}-max"]) for component in "rgb")
        red, green, blue = (float(record[f"{component}-mean"]) for component in "rgb")
        mean = 0.2126 * red + 0.7152 * green + 0.0722 * blue
    return low / unit, mean / unit, high / unit


class Report:
    """It sums up by itself, as logs and streams that fail have no clconv-summary."""

    def __init__(self, path: str) -> None:
        self.path = path
        self.problem: str | None = None
        self.warnings: list[str] = []
        self.format: str | None = None
        self.size: tuple[int, int] | None = None
        self.frames = 0
        self.duration = 0.0
        self.end = 0.0  # of the last frame
        self.events: list[Event] = []
        self.bars: list[int] | None = None  # the least of each of SIDES
        self._scans: Counter[str] = Counter()
        self._open: dict[str, Event] = {}
        self._start = math.inf  # of the last frame
        self._rows = array("d")  # SERIES for each frame in turn

    def add_frame(self, record: Record) -> None:
        start = _time(record, self.end)
        end = start + float(record.get("duration") or 0) / SECOND
        copied = [float(record.get(name, math.nan)) for name in COPIED]
        self._rows.fromlist([start, *_levels(record), *copied])
        self.frames += 1
        # Where time goes back, as between joined clips, the duration carries on.
        self.duration += end - (self.end if start >= self._start else start)
        self._start, self.end = start, end
        self.format = self.format or record.get("format")
        if SIDES[0] in record:
            bars = [int(float(record[side])) for side in SIDES]
            self.bars = list(map(min, bars, self.bars or bars))
        if (scan := record.get("scan", "unknown")) != "unknown":
            self._scans[scan] += 1

    def add_event(self, name: str, record: Record) -> Event | None:
        """Returns the event, if this record begins one."""
        kind, _, edge = (name, "", "start") if name == CUT else name.rpartition("-")
        if edge == "end" and kind in self._open:
            self._open.pop(kind).duration = float(record["duration"]) / SECOND
        if edge != "start" or kind not in KINDS:
            return None
        frame = int(float(record["frame"])) if "frame" in record else None
        event = Event(kind, _time(record, self.end), frame)
        if kind != CUT:
            self._open[kind] = event
        elif "scene-score" in record:
            event.score = float(record["scene-score"])
        self.events.append(event)
        return event

    def finish(self) -> None:
        """Ends the runs that are still open, and puts the events in order."""
        for event in self._open.values():
            event.duration = max(self.end - event.start, 0)
        self._open.clear()
        self.events.sort(key=lambda event: event.start)

    @property
    def scan(self) -> str | None:
        return self._scans.most_common(1)[0][0] if self._scans else None

    def events_of(self, kind: str) -> list[Event]:
        return [event for event in self.events if event.kind == kind]

    def series(self, name: str) -> Sequence[float]:
        """One of SERIES for each frame; NaN where the frame lacks it."""
        return self._rows[SERIES.index(name) :: len(SERIES)]

    def spread(self, name: str) -> tuple[float, float, float] | None:
        """The least, mean and greatest value of a series, if any frame has it."""
        values = [value for value in self.series(name) if value == value]
        return (min(values), sum(values) / len(values), max(values)) if values else None
