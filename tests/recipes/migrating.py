#!/usr/bin/env python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Check the equivalences in docs/migrating.md against the filters that it names."""

import importlib.util
import random
import re
import shlex
import shutil
import subprocess
import unittest
from pathlib import Path

PAGE = Path(__file__).resolve().parents[2] / "docs" / "migrating.md"
ROW = re.compile(r"^\| `(.+?)` \| `(.+?)` \| (\d+)( inside)? \|", re.M)
WIDTH, HEIGHT = 96, 64
RIM = 12  # what "inside" leaves out: the reach of the largest kernel
NOISE = random.Random(1).randbytes(WIDTH * HEIGHT)


def through(command, frame):
    run = subprocess.run(command, input=frame, stdout=subprocess.PIPE, check=True, timeout=240)
    return run.stdout


def gstreamer(element, frame=NOISE, pixels="gray8"):
    parse = f"rawvideoparse format={pixels} width={WIDTH} height={HEIGHT}"
    return through(shlex.split(f"gst-launch-1.0 -q fdsrc ! {parse} ! {element} ! fdsink"), frame)


def require(name):
    if subprocess.call(["gst-inspect-1.0", "--exists", name]) != 0:
        raise unittest.SkipTest(f"no {name}")


def cvsmooth(element):
    require("cvsmooth")
    return gstreamer(element)


def gaussianblur(element):
    require("gaussianblur")
    ayuv = b"".join(bytes((255, y, 128, 128)) for y in NOISE)
    return gstreamer(element, ayuv, "ayuv")[1::4]


def ffmpeg(graph):
    if not shutil.which("ffmpeg"):
        raise unittest.SkipTest("no ffmpeg")
    raw = ["-f", "rawvideo", "-pix_fmt", "gray"]
    source = [*raw, "-s", f"{WIDTH}x{HEIGHT}", "-i", "-"]
    return through(["ffmpeg", "-v", "error", *source, "-vf", graph, *raw, "-"], NOISE)


def opencv(expression):
    if not importlib.util.find_spec("cv2"):
        raise unittest.SkipTest("no cv2")
    import cv2
    import numpy

    src = numpy.frombuffer(NOISE, numpy.uint8).reshape(HEIGHT, WIDTH)
    return eval(expression, {**vars(cv2), "array": numpy.array, "src": src}).tobytes()


def scipy(expression):
    if not importlib.util.find_spec("scipy"):
        raise unittest.SkipTest("no scipy")
    import numpy
    from scipy import ndimage, signal

    src = numpy.frombuffer(NOISE, numpy.uint8).reshape(HEIGHT, WIDTH).astype(float)
    result = eval(expression, {"ndimage": ndimage, "signal": signal, "src": src})
    return result.round().astype(numpy.uint8).tobytes()


PEERS = {
    "gaussianblur": gaussianblur,
    "cvsmooth": cvsmooth,
    "FFmpeg": ffmpeg,
    "OpenCV": opencv,
    "SciPy": scipy,
}


class Migrating(unittest.TestCase):
    def check(self, peer, theirs, ours, within, inside):
        expected = PEERS[peer](theirs)
        actual = gstreamer(f"clconvolve stats=none {ours}")
        rim = RIM if inside else 0
        difference = max(
            abs(expected[y * WIDTH + x] - actual[y * WIDTH + x])
            for y in range(rim, HEIGHT - rim)
            for x in range(rim, WIDTH - rim)
        )
        self.assertLessEqual(difference, int(within), f"{theirs} against {ours}")

    def test_rows_are_found(self):
        for peer in PEERS:
            self.assertTrue(hasattr(self, f"test_{peer}_1"), peer)


for section in PAGE.read_text("utf-8").split("\n## ")[1:]:
    name = section.partition("\n")[0].split()[-1]
    for number, row in enumerate(ROW.findall(section), 1):
        setattr(Migrating, f"test_{name}_{number}", lambda self, a=(name, *row): self.check(*a))

if __name__ == "__main__":
    unittest.main()
