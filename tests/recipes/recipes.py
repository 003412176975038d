#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Run every gst-launch pipeline that README.md and docs/*.md show.

Input files are generated, endless sources get an end, and video sinks become
files. A pipeline passes if it ends without a warning and every file that it
names has something in it, and every video that it writes has the sound too.
"""

import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FRAMES = "num-buffers=4"
ENDLESS_SOURCES = {"videotestsrc", "v4l2src", "autovideosrc"}
VIDEO_SINKS = {"autovideosink", "ximagesink", "xvimagesink", "glimagesink", "fakesink"}
COMMAND = re.compile(r"^[ \t]*(?:\$ )?((?:\w+=\S+ +)*gst-launch-1\.0 (?:.*\\\n)*.*)", re.M)


def shown_pipelines():
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]:
        text = page.read_text("utf-8")
        for match in COMMAND.finditer(text):
            line = text.count("\n", 0, match.start()) + 1
            yield f"{page.stem}_line_{line}", match[1].replace("\\\n", " ")


def runnable(command):
    """The command's words, fit for a machine with no camera, screen or GPU."""
    words = shlex.split(command, comments=True)
    # Leading variables pick a device or a plugin path, and the test has its own.
    words = words[words.index("gst-launch-1.0") :]
    result = []
    for index, word in enumerate(words):
        if word in ("|", ">", "2>&1"):
            break
        if word in ENDLESS_SOURCES:
            result += ["videotestsrc", FRAMES]
        elif word in VIDEO_SINKS:
            result += ["filesink", f"location=shown-{index}.raw"]
        elif word.startswith("video-sink="):
            # No sound: there is no card, and playbin leaks its volume element.
            result += ["video-sink=filesink location=played.raw", "flags=video"]
        elif word.startswith("num-buffers="):
            result.append(FRAMES)
        elif not word.startswith("device="):
            result.append(word)
    return result


class Pipelines(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.inputs = Path(tempfile.mkdtemp(prefix="clconv-"))
        cls.addClassCleanup(shutil.rmtree, cls.inputs)
        (cls.inputs / "kernel.csv").write_text("0,-1,0\n-1,5,-1\n0,-1,0\n")
        clip = (
            f"gst-launch-1.0 -q videotestsrc {FRAMES} ! video/x-raw,format=I420,width=320,"
            "height=180 ! x264enc ! mp4mux name=mux ! filesink location=in.mp4 "
            "audiotestsrc num-buffers=6 ! lamemp3enc ! mpegaudioparse ! queue ! mux. "
            "videotestsrc num-buffers=1 pattern=circular ! pngenc ! filesink location=matte.png "
            f"videotestsrc {FRAMES} ! video/x-raw,format=I420,width=102,height=180 ! x264enc ! "
            "mp4mux ! filesink location=portrait.mp4"
        )
        subprocess.run(clip.split(), cwd=cls.inputs, check=True, timeout=240)

    def audio_packets(self, path):
        command = "! qtdemux ! audio/mpeg ! fdsink".split()
        return subprocess.check_output(
            ["gst-launch-1.0", "-q", "filesrc", f"location={path}", *command], timeout=240
        )

    def check(self, command):
        with tempfile.TemporaryDirectory(prefix="clconv-") as folder:
            words = runnable(command.replace("$PWD", folder))
            shutil.copytree(self.inputs, folder, dirs_exist_ok=True)
            run = subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=240)
            report = f"{shlex.join(words)}\n{run.stdout[-2000:]}\n{run.stderr[-2000:]}"
            self.assertEqual(run.returncode, 0, report)
            self.assertNotRegex(run.stdout + run.stderr, "WARNING|CRITICAL", report)
            for word in words:
                if word.startswith(("location=", "video-sink=")):
                    path = Path(folder, word.partition("location=")[2])
                    self.assertGreater(path.stat().st_size, 0, report)
                    # A log has its header even if no frame was measured.
                    if path.suffix == ".csv":
                        self.assertIn("\nframe,", path.read_text("utf-8"), report)
                    if path.suffix == ".mp4" and not (self.inputs / path.name).exists():
                        source = self.audio_packets(self.inputs / "in.mp4")
                        self.assertGreater(len(source), 0)
                        self.assertEqual(self.audio_packets(path), source, report)

    def test_pipelines_are_found(self):
        pages = {name.partition("_line_")[0] for name, _ in shown_pipelines()}
        self.assertLessEqual({"recipes", "kernels", "clconvolve", "redaction"}, pages)

    def test_debug_log_tells_the_settings(self):
        command = (
            "gst-launch-1.0 --gst-debug=clconv*:5 videotestsrc num-buffers=1 ! clconvolve sigma=2 "
            "region=inside rectangles=1,1,9,9 ! clstats black-level=0.2 ! fakesink"
        )
        log = subprocess.run(command.split(), capture_output=True, text=True, timeout=240).stderr
        self.assertRegex(log, "clconvolve .* settings: filter=gaussian sigma=2 .* region=inside")
        self.assertRegex(log, "clconvolve .* ROIs in use: 1")
        self.assertRegex(log, "clconvstats .* settings: .* black-level=0.2")

    def test_every_property_is_documented(self):
        inspected = subprocess.check_output(["gst-inspect-1.0", "clconvolve"], text=True)
        names = set(re.findall(r"^  ([a-z-]+) *: ", inspected.partition("Properties:")[2], re.M))
        page = (ROOT / "docs" / "clconvolve.md").read_text("utf-8")
        self.assertIn("sigma", names)
        self.assertEqual([n for n in names - {"name", "parent"} if f"`{n}`" not in page], [])


for name, command in shown_pipelines():
    setattr(Pipelines, f"test_{name}", lambda self, command=command: self.check(command))

if __name__ == "__main__":
    unittest.main()
