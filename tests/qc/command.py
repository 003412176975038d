#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""clconv-qc without its page: figures, statuses, and files that are not whole."""

import json
import os
import pty
import re
import signal
import subprocess
import unittest
from pathlib import Path

from rig import EVENTS, FIXTURES, FRAME, FRAMES, NAMES, PATIENCE, PYTHON, QC, ROOT, Case, ffmpeg


class Command(Case):
    def assert_events(self, report, expected=EVENTS):
        found = [
            (e["type"], e["frame"], e["stream-time"], e.get("duration")) for e in report["events"]
        ]
        wanted = [(kind, at, at * FRAME, n and n * FRAME) for kind, at, n in expected]
        self.assertCountEqual(found, wanted)

    def test_a_video_and_its_logs_agree_with_the_element(self):
        launch = (
            "gst-launch-1.0 -m filesrc location=clip.mp4 ! decodebin ! clstats post-messages=false "
            "location=log.csv detect=all ! clstats post-messages=false location=log.jsonl "
            "detect=all ! fakesink"
        )
        printed = subprocess.check_output(launch.split(), text=True, timeout=PATIENCE)
        summary = re.search("clconv-summary.*", printed)[0]
        summary = dict(re.findall(r"([\w-]+)=\(\w+\)(\w+)", summary))
        Path("saved").write_text("\ufeff" + Path("log.csv").read_text(), newline="\r\n")

        done, reports = self.reports("clip.mp4", "log.csv", "log.jsonl", "saved", "--fail-on=gap")
        self.assertEqual(done.stderr, "")
        self.assertIn("clip.mp4: passed\n", done.stdout)
        self.assertRegex(done.stdout, r"Black +1, 2.64 s in all, at 0:00:01.760\n")
        self.assertEqual(len(reports), 4)
        for report in reports:
            self.assert_events(report)
            self.assertEqual({k: str(v) for k, v in report["summary"].items()}, summary)
            self.assertEqual(report["measures"], reports[0]["measures"])

    def test_released_logs(self):
        _, reports = self.reports(FIXTURES / "log.csv", FIXTURES / "log.jsonl")
        records = [json.loads(line) for line in (FIXTURES / "log.jsonl").read_text().splitlines()]
        ends = {r["record"][:-4]: r["duration"] for r in records if r["record"].endswith("-end")}
        self.assertIn("black", ends)
        for report in reports:
            self.assertEqual(report["summary"]["frames"], sum("si" in r for r in records))
            self.assertEqual({e["type"]: e["duration"] for e in report["events"]}, ends)

    def test_statuses(self):
        log = FIXTURES / "log.csv"
        self.assertIn("failed on black\n", self.qc(log, "--fail-on", "gap,black", status=1).stdout)
        self.qc("missing", log, "--fail-on", "black-start", status=2)
        self.assertIn("none of black", self.qc(log, "--fail-on", "blak", status=2).stderr)

    def test_whole_files_are_not_taken_for_broken(self):
        sound = "-f lavfi -i sine=d=14:r=8000 -i clip.mp4 -c:v copy -c:a aac".split()
        names = ["long.mp4", "long.mkv", "long.ts", "long.m2ts", "raw.h264"]
        ffmpeg(*sound[:6], *(word for name in names for word in (*sound[6:], name)))
        with open("long.mp4", "ab") as file:
            file.write(b"a trailer that a camera added")
        _, reports = self.reports(*names, "/dev/stdin", input=Path("long.mkv").read_bytes())
        self.assertEqual([report["summary"]["frames"] for report in reports], [FRAMES] * 6)

    def test_broken_files_keep_what_was_measured(self):
        ffmpeg(*"-i clip.mp4 -c copy whole.mkv -c copy whole.ts".split())
        for whole in map(Path, ["clip.mp4", "whole.mkv", "whole.ts"]):
            data = whole.read_bytes()
            Path("cut" + whole.suffix).write_bytes(data[: len(data) * 3 // 4 | 1])
        # A download that reserved its space.
        size = os.path.getsize("whole.mkv")
        Path("zeros.mkv").write_bytes(Path("cut.mkv").read_bytes().ljust(size, b"\0"))
        names = ["cut.mp4", "cut.mkv", "cut.ts", "zeros.mkv"]

        done, reports = self.reports(*names, "clip.mp4", status=2)
        for name, report in zip(names, reports[:-1], strict=True):
            self.assertIn(f"clconv-qc: {name}: breaks off at 0:00:0", done.stderr)
            self.assertEqual(report["outcome"], "incomplete")
            self.assertIn(report["summary"]["frames"], range(110, FRAMES))
            self.assertEqual(report["summary"]["black-duration"], 66 * FRAME)
        self.assert_events(reports[-1])

    def test_other_containers_whole_and_cut(self):
        names = ["a.avi", "a.y4m", "a.ogv", "a.flv"]
        ffmpeg("-i", "clip.mp4", *names)
        for name in names:
            Path("cut-" + name).write_bytes(
                Path(name).read_bytes()[: os.path.getsize(name) * 3 // 4]
            )
        _, reports = self.reports(*names, *("cut-" + name for name in names), status=2)
        self.assertEqual([r["outcome"] for r in reports], ["measured"] * 4 + ["incomplete"] * 4)

    def test_joined_files_may_change_their_streams(self):
        ffmpeg(*"-i clip.mp4 -f lavfi -i sine=d=1 -c:v copy 1.ts -s 64x64 -t 1 2.ts".split())
        Path("joined.ts").write_bytes(Path("1.ts").read_bytes() + Path("2.ts").read_bytes())
        _, (report,) = self.reports("joined.ts")
        self.assertEqual(report["summary"]["frames"], FRAMES + 25)

    def test_files_without_video(self):
        ffmpeg(*"-i clip.mp4 -f lavfi -i sine=d=1 -map 1 a.m4a -map 1 a.wav -an end.mp4".split())
        os.truncate("end.mp4", os.path.getsize("end.mp4") // 2)
        Path("empty.mp4").touch()
        Path("notes").write_text("Not a video.\n" * 100)
        Path("other.csv").write_text("a;b\n1;2\n")
        Path("cut.csv").write_bytes((FIXTURES / "log.csv").read_bytes()[:-30])
        Path("cut.jsonl").write_bytes((FIXTURES / "log.jsonl").read_bytes()[:-30])
        causes = {
            "missing.mp4": "No such file",
            ".": "Is a directory",
            "a.m4a": "has no video",
            "a.wav": "has no video",
            "end.mp4": "breaks off, and no frame can be read",
            "empty.mp4": "is not a video",
            "notes": "is not a video",
            "other.csv": "is not a clstats log",
            "cut.csv": r"line \d+ is cut short",
            "cut.jsonl": r"line \d+ is cut short",
        }
        # Its error races with decodebin's plugging.
        done, reports = self.reports(*["end.mp4"] * 20, *causes, "clip.mp4", status=2)
        for name, cause in causes.items():
            self.assertRegex(done.stderr, f"clconv-qc: {re.escape(name)}: {cause}")
        self.assertGreater(reports[-2]["summary"]["frames"], 0)
        self.assert_events(reports[-1])

    def test_no_output_replaces_a_video(self):
        before = Path("clip.mp4").read_bytes()
        for output, source in (
            ("./clip.mp4", "clip.mp4"),
            ("clip.mp4", "b.mp4"),
            ("no/x", "clip.mp4"),
        ):
            done = self.qc("--json", output, source, status=2)
            self.assertIn("cannot write", done.stderr)
            self.assertEqual(done.stdout, "")
        self.assertEqual(Path("clip.mp4").read_bytes(), before)

    def test_names_stay_text(self):
        self.link_names()
        done, reports = self.reports(*NAMES, *(b"no " + name for name in NAMES), status=2)
        for shown in NAMES.values():
            self.assertIn(f"{shown}: measured", done.stdout.splitlines())
            self.assertIn(f"clconv-qc: no {shown}: No such file", done.stderr)
        names = [name.decode(errors="backslashreplace") for name in NAMES]
        self.assertEqual([report["file"] for report in reports[: len(NAMES)]], names)

    def test_a_terminal_gets_a_bar_and_ctrl_c_keeps_the_figures(self):
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        subprocess.run(["stty", "rows", "24", "cols", "80"], stdin=theirs, check=True)
        ffmpeg(*"-stream_loop 200 -i clip.mp4 -c copy film.mkv".split())
        with subprocess.Popen(
            [*QC, "film.mkv", "--json", "stopped.json"],
            stdout=theirs,
            stderr=theirs,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            os.close(theirs)
            shown = b""
            while not re.search(rb"film.mkv +[1-9]\d?%\|.* frames", shown):
                shown += os.read(ours, 4096)
            process.send_signal(signal.SIGINT)
            self.assertEqual(process.wait(PATIENCE), 130)
        (report,) = json.loads(Path("stopped.json").read_text())["files"]
        self.assertEqual(report["outcome"], "incomplete")

    def test_the_released_example_keeps_its_statuses(self):
        for arguments in [], ["missing.mp4"]:
            command = [PYTHON, ROOT / "examples/qc_report.py", *arguments]
            done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)
            self.assertEqual(done.returncode, 1)
            self.assertRegex(done.stderr, r"\A(Usage|.*No such file).*\n\Z")


if __name__ == "__main__":
    unittest.main()
