#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""examples/redact.py on files, judged by FFmpeg."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

PYTHON = os.environ.get("CLCONV_TEST_PYTHON", sys.executable)
EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "redact.py"
PORTRAIT = Path("/usr/lib/python3/dist-packages/imageio/resources/images/astronaut.png")
# Stands where a detector would, and like one takes only RGB.
NO_DETECTOR = ["--detector", "capsfilter caps=video/x-raw,format=RGB"]


def succeeds(*command):
    return subprocess.run(command, capture_output=True).returncode == 0


@unittest.skipUnless(
    shutil.which("ffmpeg")
    and succeeds(PYTHON, "-c", "import gi, tqdm")
    and succeeds("gst-inspect-1.0", "--exists", "x264enc"),
    "needs ffmpeg, PyGObject, tqdm and x264enc",
)
class Redact(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp(prefix="clconv-"))
        self.addCleanup(shutil.rmtree, self.folder)

    def run_here(self, *command):
        return subprocess.run(command, cwd=self.folder, capture_output=True, timeout=240)

    def output_of(self, program, arguments):
        result = self.run_here(program, "-v", "error", *arguments.split())
        self.assertEqual(result.returncode, 0, result.stderr)
        return result.stdout

    def redact(self, *arguments, status=0):
        result = self.run_here(PYTHON, EXAMPLE, *arguments)
        self.assertEqual(result.returncode, status, result.stderr)
        return (result.stderr if status else result.stdout).decode()

    def audio(self, name):
        return self.output_of("ffmpeg", f"-i {name} -map 0:a -c copy -f data -")

    def luma(self, name, crop):
        return self.output_of("ffmpeg", f"-i {name} -vf crop={crop} -pix_fmt gray -f rawvideo -")

    def make_clip(self, name, audio):
        self.output_of(
            "ffmpeg",
            "-f lavfi -i color=white:64x48:d=2 -f lavfi -i sine=d=2:r=48000 -pix_fmt yuv420p "
            f"-c:v libx264 -colorspace bt709 -color_primaries bt709 -color_trc bt709 -c:a {audio} "
            f"{name}",
        )

    def test_keeps_the_audio_and_the_format(self):
        self.make_clip("in.mkv", "aac")
        said = self.redact("in.mkv", "a b.mp4", "filter=fill", "roi-scale=0", "roi-margin=0",
                           "rectangles=0,0,50%,100%", *NO_DETECTOR)
        (self.folder / "a b.mp4").rename(self.folder / "out.mp4")
        probe = self.output_of("ffprobe", "-show_streams -select_streams v -of json out.mp4")
        video = json.loads(probe)["streams"][0]
        self.assertEqual(said, "50 frames. Something was hidden in every one.\n")
        self.assertEqual((video["pix_fmt"], video["color_space"]), ("yuv420p", "bt709"))
        self.assertEqual(self.audio("out.mp4"), self.audio("in.mkv"))
        self.assertLess(max(self.luma("out.mp4", "32:48:0:0")), 8)
        self.assertGreater(min(self.luma("out.mp4", "32:48:32:0")), 247)

    def test_failure_leaves_the_old_output(self):
        self.make_clip("in.mkv", "libvorbis")
        (self.folder / "out.mp4").write_text("old")
        for arguments, why in [
            (["in.mkv"], "cannot hold the audio"),
            (["missing.mp4"], "not found"),
            (["in.mkv", "filter=fil"], '"filter"'),
        ]:
            said = self.redact(arguments[0], "out.mp4", *arguments[1:], *NO_DETECTOR, status=1)
            self.assertIn(why, said)
        self.assertEqual(sorted(os.listdir(self.folder)), ["in.mkv", "out.mp4"])
        self.assertEqual((self.folder / "out.mp4").read_text(), "old")
        self.assertIn(
            "Nothing was hidden in:\n  0.00 s to 2.00 s\n",
            self.redact("in.mkv", "out.mkv", *NO_DETECTOR),
        )

    @unittest.skipUnless(
        PORTRAIT.exists() and succeeds("gst-inspect-1.0", "--exists", "facedetect"),
        "needs facedetect, and imageio's photograph",
    )
    def test_a_real_face(self):
        # It is away for frames 10 to 39, and boxes reach 10 frames each way.
        self.output_of(
            "ffmpeg",
            f"-loop 1 -framerate 25 -i {PORTRAIT} -frames:v 50 -pix_fmt yuv420p -vf "
            "crop=192:192:128:32,drawbox=c=gray:t=fill:enable='between(n,10,39)' in.mp4",
        )
        said = self.redact("in.mp4", "out.mp4", "filter=fill", "roi-scale=0")
        self.assertEqual(re.findall(r"(\S+) s to (\S+) s", said), [("0.80", "1.20")])

        face = self.luma("out.mp4", "64:64:64:48")
        self.assertEqual(len(face), 50 * 64 * 64)
        self.assertLess(max(face[: 20 * 64 * 64] + face[30 * 64 * 64 :]), 16)


if __name__ == "__main__":
    unittest.main()
