#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""The optional measures of clstats on real footage, which is cut, letterboxed and woven here."""

import re
import sys
import unittest

sys.dont_write_bytecode = True
from outside import (  # noqa: E402
    CLIP,
    LOSSLESS,
    RATE,
    Case,
    ffmpeg,
    ffmpeg_metadata,
    needs_clip,
    run,
)

SMALL = "scale=320:180"


def frames(records):
    return [record for record in records if record["record"] == "frame"]


@needs_clip
class Footage(Case):
    def encode(self, name, filters, *options):
        path = self.directory / name
        ffmpeg(CLIP, filters, *options, path)
        return path

    def test_times_are_a_players(self):
        clip = self.encode(
            "clip.mp4",
            f"trim=end=2,{SMALL},format=yuv420p,lutyuv=y=16:enable='gte(t,1.25)'",
            *("-c:v", "libx264", "-preset", "veryfast", "-bf", "2"),
        )
        records = self.measure(clip, "detect=black", "black-duration=500000000")
        start = next(record for record in records if record["record"] == "black-start")
        self.assertEqual((int(start["stream-time"]), int(start["frame"])), (1_250_000_000, 25))
        self.assertGreater(int(start["timestamp"]), int(start["stream-time"]))

    def test_scene_score_is_scdets(self):
        edit = f"trim=end_frame=30,{SMALL},negate=enable='between(n,10,19)',format=yuv444p10le"
        for pixel_format in "yuv420p", "yuv420p10le":
            clip = self.encode(f"{pixel_format}.mkv", f"{edit},format={pixel_format}", *LOSSLESS)
            records = self.measure(clip, "detect=scene")
            theirs = ffmpeg_metadata(clip, "scdet")
            for ours, their in zip(frames(records), theirs, strict=True):
                # FFmpeg prints three decimals.
                self.assertAlmostEqual(float(ours["scene-score"]), their["score"], delta=0.00051)
            cuts = [int(r["frame"]) for r in records if r["record"] == "scene-cut"]
            self.assertEqual(cuts, [i for i, their in enumerate(theirs) if "time" in their])
            self.assertEqual(cuts, [10, 20])

    def test_bars_are_cropdetects(self):
        # Coded with loss, so that the bars are not flat.
        clip = self.encode(
            "clip.mkv",
            f"trim=end_frame=12,{SMALL},pad=360:240:14:36,noise=c0s=4:c0f=t,format=yuv420p",
            *("-c:v", "libx264", "-preset", "veryfast"),
        )
        theirs = ffmpeg_metadata(clip, "cropdetect=round=2:reset=1:skip=0")
        for ours, their in zip(self.measure(clip, "detect=crop"), theirs, strict=True):
            bars = [int(ours[f"crop-{side}"]) for side in ("left", "right", "top", "bottom")]
            self.assertEqual(bars, [their["x1"], 359 - their["x2"], their["y1"], 239 - their["y2"]])
            self.assertEqual(bars, [14, 26, 36, 24])

    def test_scan_is_right_as_often_as_idet(self):
        """Each clip is clean, then noisy, then stands still under the noise."""
        right = {"ours": 0, "idet": 0}
        for scan, weave in (
            ("progressive", "framestep=2"),
            ("tff", "interlace=tff"),
            ("bff", "interlace=bff:lowpass=0"),
        ):
            clip = self.encode(
                f"{scan}.mkv",
                f"trim=end_frame=48,{SMALL},format=yuv420p,tpad=stop=24:stop_mode=clone,"
                f"setpts=N/{RATE}/TB,{weave},noise=c0s=40:c0f=t:enable='gte(n,12)',setfield=prog",
                *LOSSLESS,
            )
            ours = [record["scan"] for record in self.measure(clip, "detect=interlace")]
            said = ffmpeg(clip, "idet,metadata=print", "-f", "null", "-").stderr
            theirs = re.findall(r"multiple\.current_frame=(\w+)", said)
            self.assertEqual(ours, ["unknown"] + [scan] * (len(theirs) - 1))
            # idet looks a frame ahead, so only it can judge the first.
            right["ours"] += ours[1:].count(scan)
            right["idet"] += theirs[1:].count(scan)
        self.assertGreaterEqual(right["ours"], right["idet"])

    def test_a_noisy_photograph_is_not_interlaced(self):
        still = f"trim=end_frame=1,{SMALL},tpad=stop=19:stop_mode=clone,noise=c0s=40:c0f=t"
        records = self.measure(self.make_clip(still, "yuv420p"), "detect=interlace")
        self.assertEqual([record["scan"] for record in records], ["unknown"] * 20)

    def reference_light(self, clip, curve):
        """Each frame's pixels in nits, by ITU-R BT.2100."""
        import numpy as np  # imageio needs it too

        raw = self.directory / f"{curve}.raw"
        ffmpeg(clip, "null", "-f", "rawvideo", raw)
        y, u, v = np.fromfile(raw, "<u2").reshape(-1, 3, 320 * 180).swapaxes(0, 1).astype(float)
        y, u, v = (y - 64) / 876, (u - 512) / 896, (v - 512) / 896
        r, b = y + 1.4746 * v, y + 1.8814 * u
        rgb = np.stack([r, (y - 0.2627 * r - 0.0593 * b) / 0.678, b]).clip(0, 1)
        if curve == "smpte2084":
            p = rgb.max(0) ** (32 / 2523)
            return 1e4 * ((p - 107 / 128).clip(0) / (2413 / 128 - 299 / 16 * p)) ** (8192 / 1305)
        high = (np.exp((rgb - 0.55991073) / 0.17883277) + 0.28466892) / 12
        scene = np.where(rgb <= 0.5, rgb**2 / 3, high)
        return 1e3 * np.tensordot([0.2627, 0.678, 0.0593], scene, 1) ** 0.2 * scene.max(0)

    def test_light_levels(self):
        for curve in "smpte2084", "arib-std-b67":
            # Dimmed, so that the peak is not simply the curve's.
            clip = self.encode(
                f"{curve}.mkv",
                f"trim=end_frame=6,{SMALL},format=yuv444p10le,lutyuv=y=64+(val-64)*0.7",
                *("-color_trc", curve, "-colorspace", "bt2020nc", "-color_primaries", "bt2020"),
                *("-color_range", "tv", *LOSSLESS),
            )
            said = run(
                *("gst-launch-1.0", "-m", "filesrc", f"location={clip}", "!", "decodebin", "!"),
                *("clstats", "detect=light", "!", "fakesink"),
            ).stdout
            nits = self.reference_light(clip, curve)
            for name, expected in ("max-cll", nits.max()), ("max-fall", nits.mean(1).max()):
                ours = float(re.search(name + r"=\(double\)([\d.]+)", said)[1])
                self.assertAlmostEqual(ours, expected, delta=0.002 * expected, msg=name)


if __name__ == "__main__":
    unittest.main()
