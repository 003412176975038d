# SPDX-License-Identifier: LGPL-2.1-or-later
"""Reports as one HTML page that needs no other file."""

import base64
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import jinja2

from . import plots, text
from .report import CUT, KINDS, Event, Report

# For each file. These keep the page of a long film under 5 MB.
MOST_ROWS = 3000
MOST_THUMBNAIL_BYTES = 2_000_000


def _rows(report: Report) -> list[Event]:
    """The events to list. Scene cuts are the first to lose their pictures and their rows."""
    rows, spent = [], 0
    for event in sorted(report.events, key=lambda event: event.kind == CUT)[:MOST_ROWS]:
        spent += len(event.before or b"") + len(event.first or b"")
        fits = spent <= MOST_THUMBNAIL_BYTES
        rows.append(event if fits else replace(event, before=None, first=None))
    return sorted(rows, key=lambda event: event.start)


def render(reports: Sequence[Report], fail_on: Collection[str]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["base64"] = lambda data: base64.b64encode(data).decode()
    page: str = environment.get_template("page.html").render(
        reports=reports, fail_on=fail_on, kinds=KINDS, cut=CUT, rows=_rows, plots=plots, text=text
    )
    return page
