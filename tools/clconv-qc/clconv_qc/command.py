# SPDX-License-Identifier: LGPL-2.1-or-later
"""Check video files, or logs of clstats, for black, frozen and missing video and for cuts."""

import argparse
import io
import os
import sys
from collections.abc import Callable, Collection, Sequence
from pathlib import Path
from typing import NoReturn

from tqdm import tqdm

from . import export, logs, text, video
from .report import CUT, KINDS, Report, Unreadable

FAILED, UNREADABLE, INTERRUPTED = 1, 2, 130
STOPPED = "was interrupted"
STATUSES = "The exit status is 0, 1 if an event in --fail-on occurred, 2 if a file is unreadable."
# The names of clstats' flags and events mean the same as ours.
SPELLINGS = {"scene": CUT} | {k + edge: k for k in KINDS for edge in ("", "-start", "-end")}

Renderer = Callable[[Sequence[Report], Collection[str]], str]


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        # It quotes arguments, which may be the names of files.
        super().error(text.name(message))


def _kinds(argument: str) -> list[str]:
    try:
        return [SPELLINGS[word.strip().lower()] for word in argument.split(",")]
    except KeyError as error:
        raise argparse.ArgumentTypeError(f"{error} is none of {', '.join(KINDS)}") from error


def _parser() -> Parser:
    parser = Parser(prog="clconv-qc", description=__doc__, epilog=STATUSES)
    parser.add_argument("files", nargs="+", metavar="FILE", help="a video, or a log of clstats")
    parser.add_argument("--html", metavar="PAGE", help="write a page with time lines and pictures")
    parser.add_argument("--json", metavar="FILE", help="write the summaries and the events")
    parser.add_argument(
        "--fail-on",
        metavar="TYPE,...",
        type=_kinds,
        action="extend",
        default=[],
        help=f"events that fail a file: {', '.join(KINDS)}",
    )
    return parser


def _same_file(one: str, other: str) -> bool:
    if os.path.exists(one) and os.path.exists(other):
        return os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)


def _check_output(path: str, others: list[str]) -> str | None:
    """Why it should not be written. Asked first, as measuring may take hours."""
    if any(_same_file(path, other) for other in others):
        return "it is named twice"
    if os.path.isdir(path or "."):
        return "it is a folder"
    if not os.access(path if os.path.exists(path) else Path(path).parent, os.W_OK):
        return "its folder is missing, or it is read-only"
    if os.path.isfile(path) and os.access(path, os.R_OK):
        # In `--html *.mp4` the first video stands where the page should.
        with open(path, "rb") as file:
            start = file.read(4096)
        if b"\0" in start or start.startswith(b"YUV4MPEG") or logs.BEGINNING.match(start):
            return "that would replace a file that is not a report"
    return None


def _complain(path: str, message: str) -> None:
    print(f"clconv-qc: {text.name(path)}: {text.printable(message)}", file=sys.stderr)


def _examine(path: str, with_pictures: bool) -> Report:
    report = Report(path)
    thumbnails = None
    if with_pictures:
        from .thumbnails import Thumbnails

        thumbnails = Thumbnails()

    # disable=None shows the bar only on a terminal.
    shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}{postfix}"
    label = text.name(os.path.basename(path))[:30]
    with tqdm(desc=label, total=1, bar_format=shape, leave=False, disable=None, miniters=0) as bar:

        def progress(share: float | None) -> None:
            bar.set_postfix_str(f"{report.frames:,} frames", refresh=False)
            bar.update(min(share or 0, 1) - bar.n)

        try:
            with open(path, "rb") as file:
                if logs.is_log(file, path):
                    logs.read(file, report, progress)
                else:
                    video.read(file, report, progress, thumbnails)
        except Unreadable as error:
            report.problem = str(error)
        except OSError as error:
            report.problem = error.strerror or str(error)
        except KeyboardInterrupt:
            report.problem = STOPPED
    report.finish()
    return report


def main() -> int:
    parser = _parser()
    arguments = parser.parse_intermixed_args()
    outputs: list[tuple[str, Renderer]] = []
    if arguments.json is not None:
        outputs.append((arguments.json, export.render))
    if arguments.html is not None:
        # Only the page needs Matplotlib, which is slow to load.
        from . import page

        outputs.append((arguments.html, page.render))
    for index, (path, _) in enumerate(outputs):
        if reason := _check_output(path, arguments.files + [p for p, _ in outputs[:index]]):
            parser.error(f"cannot write {path}: {reason}")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)

    status, reports = 0, []
    for path in arguments.files:
        report = _examine(path, arguments.html is not None)
        reports.append(report)
        for warning in report.warnings:
            _complain(path, f"warning: {warning}")
        if report.problem:
            _complain(path, report.problem)
            status = UNREADABLE
        elif text.failures(report, arguments.fail_on):
            status = max(status, FAILED)
        try:
            print(text.verdict(report, arguments.fail_on))
        except BrokenPipeError:
            # The reader has seen enough, but the files are still wanted.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if report.problem == STOPPED:
            status = INTERRUPTED
            break

    for path, render in outputs:
        try:
            Path(path).write_text(render(reports, arguments.fail_on), encoding="utf-8")
        except OSError as error:
            _complain(path, error.strerror or str(error))
            status = max(status, UNREADABLE)
    return status
