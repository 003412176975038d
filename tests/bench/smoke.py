#!/usr/bin/env python3
"""Runs the benchmark on small frames. Its jobs check their own output; no speed is asserted.

smoke.py CLCONV-BENCH BENCH-CHART BENCH-TABLES
"""

import importlib.util
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

BENCH, CHART, TABLES = sys.argv[1:4]


class Benchmark(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.json = self.folder / "results.json"

    def bench(self, *arguments, status=0, **variables):
        done = subprocess.run(
            [BENCH, "--quick", "--timeout=300", "--json", self.json, *arguments],
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        self.assertEqual(done.returncode, status, done.stdout + done.stderr)
        if not self.json.exists():
            return done.stderr
        return {row["name"]: row for row in json.loads(self.json.read_text())["rows"]}

    def assert_measured(self, rows):
        self.assertTrue(rows)
        for name, row in rows.items():
            self.assertIn("ours", row, name)
            self.assertNotIn("peer-note", row, name)

    def fake_ffmpeg(self, script):
        path = self.folder / "ffmpeg"
        path.write_text(f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return f"{self.folder}{os.pathsep}{os.environ['PATH']}"

    def test_kernel_rows(self):
        rows = self.bench(
            "kernels/*-3", "kernels/*-31", "limits/full-3-*", "large/disc-47", "scaling/sigma-32"
        )
        self.assert_measured(rows)
        copy = rows["limits/full-3-copy"]
        self.assertAlmostEqual(copy["ratio"] * copy["ours"] / copy["theirs"], 1, places=4)

    def test_pipeline_rows_with_transfers(self):
        self.assert_measured(
            self.bench("--terse", "pipeline", "scaling/region-1-in-4", GST_CLCONV_ZERO_COPY="0")
        )

    def test_region_rows(self):
        self.assert_measured(self.bench("--terse", "regions/crowd", "regions/grid-shuffled"))
        self.assert_measured(self.bench("regions/backdrop"))

    def test_peers(self):
        rows = self.bench(
            "clstats/random-ffmpeg", "cpu/*-5", "cpu/box-1", "cpu/seek", "pipeline/pool-link"
        )
        self.assert_measured(rows)
        if importlib.util.find_spec("cv2"):
            self.assertRegex(rows["cpu/box-1"]["their-job"]["version"], r"^\d+\.\d+")

    def test_chart_and_tables(self):
        rows = self.bench("kernels/full-3", "scaling/sigma-4", "cliffs/full-5-NV12")
        svg = subprocess.run([CHART, self.json], check=True, capture_output=True).stdout
        self.assertIn("copy", ElementTree.fromstring(svg).itertext())

        device = json.loads(self.json.read_text())["device-type"]
        page = self.folder / "page.md"
        page.write_text(f"Before\n<!-- grid {device} cliffs/* -->\nstale\n<!-- end -->\nAfter\n")
        subprocess.run([TABLES, page, self.json], check=True)
        found = re.fullmatch(
            r"Before\n<!--.*\n\n\| row \| NV12 \|\n.*\n\| full-5 \| (.*) \|\n\n<!--.*\nAfter\n",
            page.read_text(),
        )
        self.assertAlmostEqual(float(found[1]) / rows["cliffs/full-5-NV12"]["ratio"], 1, delta=0.01)

        page.write_text(absent := f"<!-- list {device} large/* -->\nkept\n<!-- end -->\n")
        self.assertEqual(subprocess.run([TABLES, page, self.json]).returncode, 1)
        self.assertEqual(page.read_text(), absent)

    def test_forced_methods(self):
        rows = self.bench("methods/full-3-*")
        ran = {name: row["method"] for name, row in rows.items() if "ours" in row}
        self.assertTrue(ran)
        for name, method in ran.items():
            self.assertEqual(name, f"methods/full-3-{method}")
        for name in rows.keys() - ran.keys():
            self.assertIn("is unable", rows[name]["reason"])

    def test_a_crash_costs_one_row(self):
        rows = self.bench(
            "clstats/flat-ffmpeg",
            "kernels/full-3",
            status=1,
            PATH=self.fake_ffmpeg("kill -KILL $PPID"),
        )
        self.assertEqual(rows["clstats/flat-ffmpeg"]["verdict"], "failed")
        self.assertIn("ours", rows["kernels/full-3"])

    def test_unknown_row(self):
        self.assertIn("No row matches 'kernel'", self.bench("kernel", status=1))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
