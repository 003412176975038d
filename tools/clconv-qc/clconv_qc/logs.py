# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reads the CSV and JSON Lines logs of clstats, a record at a time."""

import csv
import io
import json
import os
import re
from collections.abc import Iterable, Iterator

from .report import FIELDS, Progress, Record, Report, Unreadable

BEGINNING = re.compile(rb'(\xef\xbb\xbf)?\s*(\{\s*)?"?record\b')


def is_log(file: io.BufferedReader, path: str) -> bool:
    # A peek at a pipe would take bytes from the video.
    return path.lower().endswith((".csv", ".jsonl")) or (
        file.seekable() and BEGINNING.match(file.peek()) is not None
    )


def _csv_records(lines: Iterable[str]) -> Iterator[Record]:
    rows = csv.reader(lines)
    header = next(rows, ["record"])
    if "record" not in header:
        raise Unreadable("is not a clstats log: it has no comma-separated column named 'record'")
    wanted = [(name, at) for at, name in enumerate(header) if name in ("record", *FIELDS)]
    for row in rows:
        if len(row) == len(header):
            yield {name: row[at] for name, at in wanted if row[at]}
        elif row:
            raise ValueError(f"{len(row)} cells where the header has {len(header)}")


def _json_records(lines: Iterable[str]) -> Iterator[Record]:
    # Few of the numbers are used, so they stay text until then.
    decode = json.JSONDecoder(parse_float=str).decode
    return (decode(line) for line in lines if not line.isspace())


def read(file: io.BufferedReader, report: Report, progress: Progress) -> None:
    size = os.fstat(file.fileno()).st_size
    parse = _json_records if b"{" in file.peek()[:8] else _csv_records
    number = 0

    def lines() -> Iterator[str]:
        nonlocal number
        for number, line in enumerate(io.TextIOWrapper(file, "utf-8-sig", "replace"), 1):
            if number % 4096 == 0:
                progress(file.tell() / size if size else None)
            yield line

    try:
        for record in parse(lines()):
            if record["record"] == "frame":
                report.add_frame(record)
            else:
                report.add_event(record["record"], record)
    except KeyError as error:
        raise Unreadable(f"line {number} is not a clstats record: it has no {error}") from error
    except (ValueError, TypeError, AttributeError, ArithmeticError, csv.Error) as error:
        raise Unreadable(f"line {number} is cut short or damaged: {error}") from error
    if not report.frames:
        raise Unreadable("the log has no frames")
