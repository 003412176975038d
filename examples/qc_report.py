#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""qc_report.py FILE: clconv-qc's measurements, in the plain layout that older scripts read."""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tools/clconv-qc"))
from clconv_qc import text, video  # noqa: E402
from clconv_qc.report import Report, Unreadable  # noqa: E402

if len(sys.argv) != 2:
    sys.exit(f"Usage: {sys.argv[0]} FILE")
report = Report(sys.argv[1])
try:
    with open(report.path, "rb") as file:
        video.read(file, report, lambda share: None)
except (OSError, Unreadable) as error:
    sys.exit(text.printable(str(error)))

print(f"{report.frames} frames")
for name in "luma-average", "out-of-range", "si", "ti", "sharpness":
    if spread := report.spread(name):
        print("{}: min {:.4f} mean {:.4f} max {:.4f}".format(name, *spread))
runs = [(e.start + e.duration, e.kind, e.start) for e in report.events]
lines = [f"{k} from {a:.2f} s to {b:.2f} s" for b, k, a in sorted(runs) if k in ("black", "freeze")]
print("\n".join(lines) or "no black or frozen stretches")
