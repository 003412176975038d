# SPDX-License-Identifier: LGPL-2.1-or-later
"""Blurs the background of NV12 pictures with OpenCV in a loop, as child.h describes.

The argument is PICTURES,WIDTH,HEIGHT,TAPS. It does less than the element: the subject is not kept
out of the blur, which would take a second one.
"""

import importlib.util
import itertools
import signal
import sys

MASK_SIDE = 256


def main(count: int, width: int, height: int, taps: int) -> None:
    import cv2
    import numpy

    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # the benchmark has seen enough
    pictures = numpy.ndarray((count, height * 3 // 2, width), numpy.uint8, sys.stdin.buffer.read())
    mask = numpy.zeros((MASK_SIDE, MASK_SIDE), numpy.float32)
    cv2.ellipse(mask, (120, 220), (60, 190), 0, 0, 360, (1.0,), cv2.FILLED)

    print(f"version={cv2.__version__}", flush=True)
    for frame, picture in enumerate(itertools.cycle(pictures), 1):
        chroma = picture[height:].reshape(height // 2, width // 2, 2)
        for plane, reach in ((picture[:height], taps // 2), (chroma, taps // 4)):
            blurred = cv2.GaussianBlur(plane, (2 * reach + 1, 2 * reach + 1), reach / 3)
            kept = cv2.resize(mask, (plane.shape[1], plane.shape[0]))
            cv2.blendLinear(plane, blurred, kept, 1 - kept, dst=blurred)
        print(f"frame={frame}", flush=True)


if __name__ == "__main__" and importlib.util.find_spec("cv2"):
    main(*map(int, sys.argv[1].split(",")))
