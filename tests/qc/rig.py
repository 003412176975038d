# SPDX-License-Identifier: LGPL-2.1-or-later
"""A clip whose faults are known, long logs, and a way to run clconv-qc on them."""

import csv
import json
import os
import random
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FIXTURES = ROOT / "tests/stats/fixtures"
PYTHON = os.environ.get("CLCONV_TEST_PYTHON", sys.executable)
QC = (PYTHON, ROOT / "tools/clconv-qc/clconv-qc")
PATIENCE = 200

RATE, FRAMES, STRIPES = 25, 250, 10
FRAME = 10**9 // RATE
# The type, first frame and length in frames of each event in the clip.
EVENTS = [
    ("black", 44, 66),
    ("scene-cut", 44, None),
    ("scene-cut", 110, None),
    ("freeze", 130, 60),
    ("scene-cut", 190, None),
]

# Names, and how they are shown.
NAMES = {
    b"<img src=x onerror=alert(1)><script>": "<img src=x onerror=alert(1)><script>",
    b'it\'s "a" ! fakesink $x^$ {{7*7}} %s &lt;': 'it\'s "a" ! fakesink $x^$ {{7*7}} %s &lt;',
    "two\nlines \x1b[2J \u202e \u6620\u753b".encode(): "two\\nlines \\x1b[2J \\u202e \u6620\u753b",
    b"caf\xe9 \xff": "caf\\xe9 \\xff",
}


def shown_number(frame):
    return 130 if 130 <= frame < 190 else frame


def picture(frame):
    """Eight stripes spell the frame's number, and two more are a 0 and a 1."""
    base = 16 if 44 <= frame < 110 else 100 if frame < 190 else 200
    bits = shown_number(frame) | 1 << 9
    row = b"".join(bytes([base + 16 * (bits >> stripe & 1)]) * 16 for stripe in range(STRIPES))
    return row * 96 + b"\x80" * (160 * 48)


def ffmpeg(*arguments, **options):
    subprocess.run(["ffmpeg", "-v", "error", *arguments], check=True, timeout=PATIENCE, **options)


def write_long_log(path, rate, spikes=()):
    """Two hours of noise, with a cut every 3 s. A spike is a frame of great motion."""
    columns = (FIXTURES / "log.csv").read_text().partition("\n")[0].split(",")
    columns += [
        "frame",
        "scene-score",
        "crop-left",
        "crop-right",
        "crop-top",
        "crop-bottom",
        "scan",
    ]
    noise = random.Random(1)
    figures = [c for c in columns[8:] if c[:2] not in ("r-", "g-", "b-", "a-")]
    whole = ("min", "low", "median", "high", "max", "left", "right", "top", "bottom")
    kinds = [
        {c: noise.randrange(256) if c.endswith(whole) else noise.random() * 20 for c in figures}
        | {"format": "I420", "depth": 8, "source": "input", "scan": "progressive"}
        for _ in range(997)
    ]
    with open(path, "w", newline="") as file:
        if path.suffix == ".csv":
            writer = csv.DictWriter(file, columns)
            writer.writeheader()
            write = writer.writerow
        else:

            def write(record):
                print(json.dumps(record, separators=(",", ":")), file=file)

        for frame in range(7200 * rate):
            when = dict.fromkeys(
                ("timestamp", "stream-time", "running-time"), frame * 10**9 // rate
            )
            when["frame"] = frame
            record = {"record": "frame", "duration": 10**9 // rate} | kinds[frame % 997] | when
            write(record | {"ti": 100.0} if frame in spikes else record)
            if frame % (3 * rate) == 1:
                write({"record": "scene-cut", "scene-score": 30.0} | when)


class Case(unittest.TestCase):
    """Runs in a folder that holds clip.mp4."""

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.addClassCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        ffmpeg(
            *f"-f rawvideo -pix_fmt yuv420p -s 160x96 -r {RATE} -i - -c:v libx264 -qp 4".split(),
            *"-bf 2 -b_strategy 0 -g 25 -movflags faststart clip.mp4".split(),
            input=b"".join(map(picture, range(FRAMES))),
        )

    def qc(self, *arguments, status=0, **options):
        done = subprocess.run([*QC, *arguments], capture_output=True, timeout=PATIENCE, **options)
        done.stdout, done.stderr = done.stdout.decode(), done.stderr.decode()
        self.assertEqual(done.returncode, status, done.stderr)
        self.assertNotRegex(done.stderr, "Traceback|CRITICAL")
        return done

    def reports(self, *arguments, **options):
        done = self.qc(*arguments, "--json", "out.json", **options)
        return done, json.loads(Path("out.json").read_text())["files"]

    def link_names(self):
        for name in NAMES:
            os.link("clip.mp4", name)


if __name__ == "__main__":
    write_long_log(Path(sys.argv[1]), int(sys.argv[2]))
