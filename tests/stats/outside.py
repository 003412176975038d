#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""clstats from outside: against FFmpeg on a real clip, its log in other programs,
and the example apps."""

import csv
import importlib.util
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).parent
IMAGEIO = importlib.util.find_spec("imageio")
CLIP = IMAGEIO and Path(IMAGEIO.origin).parent / "resources/images/cockatoo.mp4"
RATE = 20  # the clip's
PATIENCE = 200
LOSSLESS = ("-c:v", "libx264", "-qp", "0", "-preset", "ultrafast")

needs_clip = unittest.skipUnless(
    CLIP and CLIP.exists() and shutil.which("ffmpeg"), "needs FFmpeg and python3-imageio"
)


def run(*command, status=0):
    done = subprocess.run(
        [str(word) for word in command], capture_output=True, text=True, timeout=PATIENCE
    )
    if done.returncode != status:
        raise AssertionError(f"{command} gave {done.returncode}:\n{done.stderr}")
    return done


def ffmpeg(source, filters, *output):
    return run("ffmpeg", "-nostdin", "-nostats", "-i", source, "-an", "-vf", filters, *output)


def ffmpeg_metadata(source, filters):
    """What the filters say of each frame."""
    frames = []
    printed = ffmpeg(source, f"{filters},metadata=print:file=-", "-f", "null", "-").stdout
    for line in printed.splitlines():
        if line.startswith("frame:"):
            frames.append({})
        else:
            name, value = line.split("=")
            frames[-1][name.rpartition(".")[2]] = float(value)
    return frames


def read_csv(path):
    with open(path, newline="") as file:
        rows = list(csv.reader(file, strict=True))
    return [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]


class Case(unittest.TestCase):
    def setUp(self):
        directory = tempfile.TemporaryDirectory()
        self.addCleanup(directory.cleanup)
        self.directory = Path(directory.name)

    def make_clip(self, filters, pixel_format):
        """Lossless, so that FFmpeg and GStreamer decode the same samples."""
        path = self.directory / "clip.mkv"
        ffmpeg(CLIP, f"{filters},format={pixel_format}", *LOSSLESS, path)
        return path

    def make_faulty_clip(self, pixel_format):
        """Black from 1 s to 3.5 s, a noisy freeze from 4.5 s to 7 s, a black too short to
        count from 7.5 s to 8.5 s, and black again from 9.5 s to the end at 12 s."""
        return self.make_clip(
            "scale=320:180,format=yuv420p,"
            f"loop={int(2.5 * RATE) - 1}:1:{int(4.5 * RATE) + 1},setpts=N/{RATE}/TB,trim=end=12,"
            "noise=c1s=2:c1f=t+u:enable='between(t,5,6)',"
            "lutyuv=y=16+val/16:enable='between(t,1,3.49)+between(t,7.5,8.49)+gte(t,9.5)'",
            pixel_format,
        )

    def measure(self, clip, *settings):
        log = self.directory / "log.csv"
        run(
            *("gst-launch-1.0", "filesrc", f"location={clip}", "!", "decodebin", "!"),
            *("clstats", f"location={log}", *settings, "!", "fakesink"),
        )
        return read_csv(log)


@needs_clip
class AgainstFFmpeg(Case):
    # The contrast takes part of the picture out of range.
    PICTURE = "trim=end_frame=30,crop=1278:718,eq=contrast=1.3:saturation=3"

    def compare(self, clip, filters, depth):
        ours = self.measure(clip)
        theirs = ffmpeg_metadata(clip, filters)
        self.assertEqual((len(ours), len(theirs)), (30, 30))
        self.assertEqual(int(ours[0]["depth"]), depth)
        return zip(ours, theirs, strict=True)

    def assert_same_digits(self, ours, theirs, name):
        """FFmpeg prints six significant digits."""
        self.assertAlmostEqual(float(ours[name]), theirs, delta=5.1e-6 * theirs, msg=name)

    def check_signalstats(self, filters, pixel_format, depth):
        clip = self.make_clip(filters, pixel_format)
        for ours, theirs in self.compare(clip, "signalstats=stat=brng", depth):
            for c in "yuv":
                for name in ("min", "low", "high", "max"):
                    field = f"{c}-{name}"
                    self.assertEqual(int(ours[field]), theirs[(c + name).upper()], field)
                self.assert_same_digits(ours, theirs[f"{c.upper()}AVG"], f"{c}-mean")
                self.assert_same_digits(ours, theirs[f"{c.upper()}DIF"], f"{c}-diff")
            self.assert_same_digits(ours, theirs["BRNG"], "out-of-range")
            self.assertTrue(0 < theirs["BRNG"] < 1)

    def test_signalstats_8_bits(self):
        self.check_signalstats(self.PICTURE, "yuv420p", 8)

    def test_signalstats_10_bits(self):
        # Scaling at 10 bits fills the two new ones.
        deep = f"{self.PICTURE},format=yuv444p10le,scale=1000:562"
        self.check_signalstats(deep, "yuv420p10le", 10)

    def test_siti(self):
        clip = self.make_clip(self.PICTURE, "yuv420p")
        for ours, theirs in self.compare(clip, "siti", 8):
            for name in ("si", "ti"):
                # FFmpeg prints two decimals, so this is all but equality.
                self.assertAlmostEqual(float(ours[name]), theirs[name], delta=0.006, msg=name)

    def check_detection(self, pixel_format):
        clip = self.make_faulty_clip(pixel_format)
        records = self.measure(clip)
        said = ffmpeg(clip, "blackdetect,freezedetect", "-f", "null", "-").stderr
        for event, count in (
            ("black-start", 2),
            ("black-end", 2),
            ("freeze-start", 1),
            ("freeze-end", 1),
        ):
            ours = [int(r["timestamp"]) / 1e9 for r in records if r["record"] == event]
            theirs = re.findall(event.replace("-", "_") + r": ?([\d.]+)", said)
            self.assertEqual((len(ours), len(theirs)), (count, count), (event, ours, theirs))
            for our_time, their_time in zip(ours, theirs, strict=True):
                self.assertAlmostEqual(our_time, float(their_time), delta=1.001 / RATE, msg=event)

    def test_detection_8_bits(self):
        self.check_detection("yuv420p")

    def test_detection_10_bits(self):
        self.check_detection("yuv420p10le")


class Log(Case):
    def test_csv_and_json_agree(self):
        rows = read_csv(HERE / "fixtures/log.csv")
        lines = (HERE / "fixtures/log.jsonl").read_text().splitlines()
        for row, line in zip(rows, lines, strict=True):
            record = json.loads(line, parse_float=str, parse_int=str, parse_constant=self.fail)
            record.pop("y-histogram", None)
            self.assertEqual(
                {name: value for name, value in row.items() if value},
                {name: value for name, value in record.items() if value is not None},
            )

    @unittest.skipUnless(shutil.which("jq"), "needs jq")
    def test_jq_reads_it(self):
        query = 'map(."y-histogram" // empty | length, add)'
        answer = run("jq", "--slurp", query, HERE / "fixtures/log.jsonl").stdout
        self.assertEqual(json.loads(answer), [256, 4 * 4])

    def test_docs_define_every_column(self):
        docs = (HERE / "../../docs/statistics.md").read_text()
        for column in read_csv(HERE / "fixtures/log.csv")[0]:
            self.assertIn("`" + re.sub("^[yuvrgba]-", "C-", column) + "`", docs)

    def log_until_killed(self, name):
        log = self.directory / name
        pipeline = "videotestsrc pattern=snow ! video/x-raw,format=I420,width=64,height=48"
        command = f"gst-launch-1.0 -q {pipeline} ! clstats".split()
        with subprocess.Popen([*command, f"location={log}", "!", "fakesink"]) as process:
            deadline = time.monotonic() + PATIENCE
            while process.poll() is None and time.monotonic() < deadline:
                if log.exists() and log.stat().st_size > 100_000:
                    break
                time.sleep(0.01)
            # Stopping freezes it anywhere but inside a system call, where Linux alone
            # decides what a kill leaves.
            process.send_signal(signal.SIGSTOP)
            os.waitpid(process.pid, os.WUNTRACED)
            process.kill()
        self.assertTrue(log.read_text().endswith("\n"))
        return log

    def assert_unbroken(self, timestamps):
        self.assertGreater(len(timestamps), 50)
        self.assertEqual(timestamps, [i * 10**9 // 30 for i in range(len(timestamps))])

    def test_killed_csv_has_whole_rows(self):
        rows = read_csv(self.log_until_killed("log.csv"))
        self.assert_unbroken([int(row["timestamp"]) for row in rows])

    def test_killed_json_has_whole_rows(self):
        lines = self.log_until_killed("log.jsonl").read_text().splitlines()
        self.assert_unbroken([json.loads(line)["timestamp"] for line in lines])


class Examples(Case):
    AUTOSHARPEN = os.environ.get("CLCONV_TEST_AUTOSHARPEN")
    PYTHON = os.environ.get("CLCONV_TEST_PYTHON", sys.executable)
    QC_REPORT = (PYTHON, HERE / "../../examples/qc_report.py")

    def test_autosharpen_reaches_its_target(self):
        for target in 100, 200:
            printed = run(self.AUTOSHARPEN, target).stdout
            sharpness = [float(value) for value in re.findall(r"sharpness (\S+)", printed)]
            self.assertEqual(len(sharpness), 200)
            self.assertLess(sharpness[0], 0.8 * target)
            self.assertAlmostEqual(sharpness[-1], target, delta=0.05 * target)
            # Once the amount has settled, the picture stands still.
            self.assertIn("freeze-start", printed)

    @needs_clip
    @unittest.skipUnless(importlib.util.find_spec("gi"), "needs python3-gi")
    def test_qc_report(self):
        clip = self.make_faulty_clip("yuv420p")
        lines = run(*self.QC_REPORT, clip).stdout.splitlines()
        si = [frame["si"] for frame in ffmpeg_metadata(clip, "siti")]
        reported = next(line for line in lines if line.startswith("si: "))
        self.assertEqual(lines[0], f"{12 * RATE} frames")
        self.assertAlmostEqual(float(reported.split()[-1]), max(si), delta=0.01)
        self.assertEqual(
            lines[-3:],
            [
                "black from 1.00 s to 3.50 s",
                "freeze from 4.50 s to 7.00 s",
                "black from 9.50 s to 12.00 s",
            ],
        )

    def test_autosharpen_reports_a_missing_file(self):
        self.assertIn(
            "not found", run(self.AUTOSHARPEN, 100, self.directory / "no", status=1).stderr
        )


if __name__ == "__main__":
    unittest.main()
