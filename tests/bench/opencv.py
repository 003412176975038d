# SPDX-License-Identifier: LGPL-2.1-or-later
"""Calls OpenCV in a loop, with its own choice of threads, as child.h describes.

The file holds the pictures and then the taps, as floats. The first result is appended to it.
"""

import argparse
import importlib.util
import itertools
import os
import signal
import sys
import time

REPORT_SECONDS = 0.02


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("call", choices=["GaussianBlur", "blur", "filter2D"])
    for name in ("pictures", "width", "height", "stride"):
        parser.add_argument(f"--{name}", type=int, required=True)
    parser.add_argument("--taps", type=int, nargs=2, required=True, metavar=("ROWS", "COLUMNS"))
    parser.add_argument("--sigma", type=float)
    return parser.parse_args()


def main(job: argparse.Namespace) -> None:
    import cv2
    import numpy

    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # the benchmark has seen enough
    data = sys.stdin.buffer.read()
    shape = (job.pictures, job.height, job.stride)
    inputs = numpy.ndarray(shape, numpy.uint8, data)
    taps = numpy.ndarray(job.taps, numpy.float32, data, inputs.size).copy()
    outputs = numpy.zeros_like(inputs)
    pairs = [(inputs[i, :, : job.width], outputs[i, :, : job.width]) for i in range(job.pictures)]
    size = (job.taps[1], job.taps[1])
    call = getattr(cv2, job.call)
    arguments = {"GaussianBlur": (size, job.sigma), "blur": (size,), "filter2D": (-1, taps)}

    print(f"version={cv2.__version__}", flush=True)
    reported = 0.0
    for frame, (source, target) in enumerate(itertools.cycle(pairs), 1):
        call(source, *arguments[job.call], dst=target)
        if frame == 1:
            os.pwrite(sys.stdin.fileno(), outputs[0].tobytes(), len(data))
        if time.monotonic() - reported > REPORT_SECONDS:
            print(f"frame={frame}", flush=True)
            reported = time.monotonic()


if __name__ == "__main__" and importlib.util.find_spec("cv2"):
    main(parse_arguments())
