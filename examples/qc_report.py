#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Print a quality-control report on a video file: qc_report.py FILE

The figures come from each frame's meta at an appsink, and the black and frozen
stretches from messages on the bus.
"""

import sys
from dataclasses import dataclass, field

import gi

gi.require_version("Gst", "1.0")
from gi.repository import GLib, Gst  # noqa: E402

PIPELINE = """
    filesrc name=file ! decodebin ! videoconvert ! clstats post-messages=false
    ! appsink name=sink emit-signals=true sync=false
"""
FIELDS = ("luma-average", "out-of-range", "si", "ti", "sharpness")


@dataclass
class Report:
    frames: int = 0
    values: dict[str, list[float]] = field(default_factory=dict)
    stretches: list[str] = field(default_factory=list)

    def add_frame(self, stats: Gst.Structure) -> None:
        self.frames += 1
        for name in FIELDS:
            if stats.has_field(name):  # RGB has no luma-average or out-of-range
                self.values.setdefault(name, []).append(stats.get_value(name))

    def add_event(self, event: Gst.Structure) -> None:
        kind, edge = event.get_value("type").split("-")
        if edge == "end":
            end = event.get_value("timestamp") / Gst.SECOND
            duration = event.get_value("duration") / Gst.SECOND
            self.stretches.append(f"{kind} from {end - duration:.2f} s to {end:.2f} s")

    def show(self) -> None:
        print(f"{self.frames} frames")
        for name, values in self.values.items():
            mean = sum(values) / len(values)
            print(f"{name}: min {min(values):.4f} mean {mean:.4f} max {max(values):.4f}")
        print("\n".join(self.stretches) or "no black or frozen stretches")


def on_new_sample(sink: Gst.Element, report: Report) -> Gst.FlowReturn:
    """Runs in a streaming thread."""
    sample = sink.emit("pull-sample")
    if sample is None:
        return Gst.FlowReturn.FLUSHING
    meta = sample.get_buffer().get_custom_meta("GstClconvStatsMeta")
    report.add_frame(meta.get_structure())
    return Gst.FlowReturn.OK


def measure(path: str) -> Report:
    report = Report()
    pipeline = Gst.parse_launch(PIPELINE)
    pipeline.get_by_name("file").set_property("location", path)
    pipeline.get_by_name("sink").connect("new-sample", on_new_sample, report)
    bus = pipeline.get_bus()
    wanted = Gst.MessageType.ELEMENT | Gst.MessageType.EOS | Gst.MessageType.ERROR

    # A failure to start comes as an error message too.
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            # With no timeout, Ctrl-C would have to wait for the next message.
            message = bus.timed_pop_filtered(Gst.SECOND // 10, wanted)
            if message is None:
                continue
            if message.type == Gst.MessageType.ERROR:
                raise message.parse_error()[0]
            if message.type == Gst.MessageType.EOS:
                return report
            if message.has_name("clconv-event"):
                report.add_event(message.get_structure())
    finally:
        pipeline.set_state(Gst.State.NULL)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(f"Usage: {sys.argv[0]} FILE")
    Gst.init(None)
    try:
        measure(sys.argv[1]).show()
    except GLib.Error as error:
        sys.exit(error.message)


if __name__ == "__main__":
    main()
