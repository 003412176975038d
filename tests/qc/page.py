#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""clconv-qc's page, in Chromium. tools/test-page runs this."""

import base64
import io
import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
from PIL import Image
from rig import EVENTS, NAMES, QC, RATE, STRIPES, Case, ffmpeg, shown_number, write_long_log
from selenium import webdriver
from selenium.webdriver.chrome.service import Service

MOTION = (0x0F, 0x76, 0x6E)


def decode(uri):
    return Image.open(io.BytesIO(base64.b64decode(uri.partition(",")[2])))


def number_in(uri):
    stripes = np.asarray(decode(uri).convert("L").resize((STRIPES, 1), Image.NEAREST), float)[0]
    return sum(1 << bit for bit in range(8) if stripes[bit] > stripes[8:].mean())


class Page(Case):
    @classmethod
    def setUpClass(cls):
        super().setUpClass()
        options = webdriver.ChromeOptions()
        # Its sandbox does not start as root, and it needs no network.
        for flag in "headless", "no-sandbox", "disable-dev-shm-usage", "window-size=1200,900":
            options.add_argument(f"--{flag}")
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        cls.browser = webdriver.Chrome(
            service=Service(shutil.which("chromedriver")), options=options
        )
        cls.addClassCleanup(cls.browser.quit)

    def each(self, selector, expression):
        script = f"return [...document.querySelectorAll(arguments[0])].map(e => {expression})"
        return self.browser.execute_script(script, selector)

    def open_page(self):
        """Every picture loads, and nothing but the page is asked for."""
        uri = Path("page.html").resolve().as_uri()
        self.browser.get("about:blank")
        self.browser.get_log("performance")
        self.browser.get(uri)
        log = [
            json.loads(entry["message"])["message"] for entry in self.browser.get_log("performance")
        ]
        asked = [
            m["params"]["request"]["url"] for m in log if m["method"] == "Network.requestWillBeSent"
        ]
        self.assertEqual([url for url in asked if not url.startswith("data:")], [uri])
        # What the page's policy refused would be here.
        self.assertEqual(self.browser.get_log("browser"), [])
        self.assertGreater(min(self.each("img", "e.naturalWidth")), 0)

    def test_events_have_their_times_and_frames(self):
        self.qc("clip.mp4", "--html", "page.html", "--fail-on", "freeze", status=1)
        self.open_page()
        self.assertEqual(self.each(".badge", "e.innerText"), ["failed on freeze"])
        rows = self.each(
            ".events tbody tr",
            "[e.className, e.cells[1].innerText, e.cells[4].innerText,"
            " ...[...e.querySelectorAll('img')].map(i => i.src)]",
        )
        self.assertCountEqual(
            [(*row[:3], *map(number_in, row[3:])) for row in rows],
            [
                (kind, f"0:00:{at / RATE:06.3f}", str(at), shown_number(at - 1), shown_number(at))
                for kind, at, _ in EVENTS
            ],
        )

    def test_names_stay_text(self):
        self.link_names()
        self.qc(*NAMES, "</title><i>", "--html", "page.html", status=2)
        self.open_page()
        names = [*NAMES.values(), "</title><i>"]
        self.assertEqual(self.each("h2", "e.innerText"), names)
        self.assertEqual(self.each("nav a", "e.innerText"), names)
        self.assertEqual(self.each("script, i, [onerror], .name *", "e.tagName"), [])
        self.qc("</title><i>", "--html", "page.html", status=2)
        self.browser.refresh()
        self.assertEqual(self.browser.title, "Quality report: </title><i>")

    def test_broken_and_unusual_files(self):
        Path("cut.mp4").write_bytes(Path("clip.mp4").read_bytes()[:-1000])
        hdr = (
            "-pix_fmt yuv420p10le -color_trc smpte2084 -colorspace bt2020nc -color_primaries bt2020"
        )
        ffmpeg(
            *"-i clip.mp4 -frames 1 -c:v png -pix_fmt rgb24 one.mov".split(),
            *f"-frames 5 {hdr} hdr.mkv".split(),
            *"-vf select=not(between(n\\,11\\,134)) -vsync vfr -bf 0 gap.mp4".split(),
        )
        self.qc("cut.mp4", "one.mov", "hdr.mkv", "gap.mp4", "--html", "page.html", status=2)
        self.open_page()
        self.assertEqual(len(self.each(".plots", "1")), 4)
        self.assertRegex(self.each("#file-1 .problem", "e.innerText")[0], "^Breaks off at 0:00:0")
        self.assertEqual(len(self.each("#file-1 tr.black", "1")), 1)
        self.assertIn("MaxCLL", self.each("#file-3", "e.innerText")[0])
        self.assertEqual(self.each("#file-4 tr.gap", "e.cells[3].innerText"), ["5.00 s"])
        self.assertEqual(number_in(self.each("#file-4 tr.gap img", "e.src")[1]), 10)

    def test_many_pictures_fit(self):
        cuts = "color=s=160x90:d=30,geq=lum='random(1)*120+130*mod(floor(N/2),2)':cb=128:cr=128"
        ffmpeg("-f", "lavfi", "-i", cuts, "-pix_fmt", "yuv420p", "cuts.y4m")
        self.qc("cuts.y4m", "--html", "page.html")
        self.open_page()
        self.assertGreaterEqual(len(self.each("tr.scene-cut", "1")), 374)
        self.assertIn("have pictures", self.each(".note", "e.innerText")[0])
        self.assertLess(os.path.getsize("page.html"), 5e6)

    def test_two_hours_keep_their_spikes(self):
        spikes = (18_001, 90_007, 161_999)
        write_long_log(Path("long.csv"), RATE, spikes)
        with subprocess.Popen(
            [*QC, "long.csv", "--html", "page.html"], stdout=subprocess.DEVNULL
        ) as qc:
            _, status, usage = os.wait4(qc.pid, 0)
        self.assertEqual(status, 0)
        self.assertLess(usage.ru_maxrss * 1024, 300e6)
        self.assertLess(os.path.getsize("page.html"), 5e6)
        self.open_page()

        pixels = np.asarray(decode(self.each(".plots", "e.src")[0]).convert("RGB"), int)
        rows, columns = np.nonzero(abs(pixels - MOTION).sum(axis=2) < 30)
        # The noise reaches a fifth of the way up.
        tall = np.unique(columns[rows < rows.min() + 0.2 * np.ptp(rows)])
        places = (tall[np.diff(tall, prepend=-9) > 3] - columns.min()) / np.ptp(columns)
        np.testing.assert_allclose(places, np.array(spikes) / (7200 * RATE), atol=0.003)


if __name__ == "__main__":
    unittest.main()
