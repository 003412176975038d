#!/usr/bin/env python3
"""Print 'N passed, N failed' for the test cases in Meson's testlog.json files.

Meson counts programs. This counts the cases inside them, from what Check, TAP
and unittest print; a program that prints none of those is one case. A program
that is in several logs counts once, by its worst run. A log whose name ends in
.txt is what one program printed.
"""

import argparse
import json
import re
import sys
from pathlib import Path
from typing import NamedTuple


class Count(NamedTuple):
    passed: int
    failed: int


def count_output(text: str) -> Count | None:
    """The cases that a program reported, or None if it reported none."""
    if suites := re.findall(r"Checks: (\d+), Failures: (\d+), Errors: (\d+)", text):
        failed = sum(int(failures) + int(errors) for _, failures, errors in suites)
        skipped = len(re.findall(r"^SKIP\b", text, re.MULTILINE))
        ran = sum(int(checks) for checks, _, _ in suites)
        return Count(max(ran - failed - skipped, 0), failed)

    if lines := re.findall(r"^(ok|not ok) \d+(.*)", text, re.MULTILINE):
        verdicts = [verdict for verdict, rest in lines if "# SKIP" not in rest.upper()]
        return Count(verdicts.count("ok"), verdicts.count("not ok"))

    if summary := re.search(r"^Ran (\d+) tests? in .*\n\n(.*)", text, re.MULTILINE):
        totals = {key: int(n) for key, n in re.findall(r"(\w+)=(\d+)", summary[2])}
        failed = totals.get("failures", 0) + totals.get("errors", 0)
        return Count(max(int(summary[1]) - failed - totals.get("skipped", 0), 0), failed)

    return None


def count_program(result: str, output: str) -> Count:
    if result == "SKIP":
        return Count(0, 0)
    count = count_output(output)
    if result in ("OK", "EXPECTEDFAIL"):
        return count or Count(1, 0)
    # A crash, a time-out or a leak at exit fails a program whose cases passed.
    return Count(count.passed, max(count.failed, 1)) if count else Count(0, 1)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("logs", nargs="+", type=Path)
    parser.add_argument("--failed", type=int, default=0, help="other failures to add")
    arguments = parser.parse_args()

    failed = arguments.failed
    programs: dict[str, Count] = {}
    for log in arguments.logs:
        records = log.read_text().splitlines() if log.exists() else []
        if not records:
            print(f"No test results in {log}")
            failed += 1
        elif log.suffix == ".txt":
            programs[str(log)] = count_output("\n".join(records)) or Count(0, 1)
            continue
        for record in map(json.loads, records):
            output = record.get("stdout", "") + "\n" + record.get("stderr", "")
            count = count_program(record["result"], output)
            known = programs.setdefault(record["name"], count)
            if count.failed > known.failed:
                programs[record["name"]] = count

    failed += sum(count.failed for count in programs.values())
    print(f"{sum(count.passed for count in programs.values())} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
