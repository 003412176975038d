#!/usr/bin/python3
# SPDX-License-Identifier: LGPL-2.1-or-later
"""Hide the faces in a video file, and list the stretches in which nothing was hidden.

The picture becomes upright 4:2:0 H.264, and the audio is copied as it is. Needs
PyGObject, tqdm and a detector; on Debian: python3-gi python3-tqdm
gstreamer1.0-opencv opencv-data.
"""

import argparse
import os
import sys
import tempfile
from dataclasses import dataclass, field
from pathlib import Path

import gi
from tqdm import tqdm

gi.require_version("Gst", "1.0")
from gi.repository import GLib, Gst  # noqa: E402

DETECTOR = "facedetect display=false updates=none scale-factor=1.1"
# The detector comes after the flip, so its boxes fit the frames that are filtered.
VIDEO = """
    queue ! videoconvert ! videoflip video-direction=auto ! videoconvert ! {detector}
    ! videoconvert ! capsfilter name=format
    ! clconvolve name=hide filter=pixelate region=inside stats=none post-messages=true
        roi-scale=0.15 roi-margin=0.2 roi-lead=10 roi-hold=10
    ! queue ! x264enc pass=qual quantizer=20 bitrate=200000 speed-preset=fast ! h264parse
"""
# The audio waits while roi-lead and the encoder hold frames back.
AUDIO = "queue max-size-buffers=0 max-size-bytes=0 max-size-time=0"
MUXERS = {".mp4": "mp4mux", ".mov": "qtmux", ".mkv": "matroskamux"}


class Failure(Exception):
    """Its text is for the user."""


@dataclass
class Report:
    frames: int = 0
    time: float = 0  # at the end of the last frame
    clear: list[tuple[float, float]] = field(default_factory=list)
    was_clear: bool = False

    def add_frame(self, stats: Gst.Structure) -> None:
        start, duration = (stats.get_value(name) for name in ("stream-time", "duration"))
        start = self.time if start == Gst.CLOCK_TIME_NONE else start / Gst.SECOND
        self.time = start + (0 if duration == Gst.CLOCK_TIME_NONE else duration / Gst.SECOND)
        self.frames += 1

        is_clear = not stats.get_value("roi-count") and not stats.get_value("roi-coverage")
        if is_clear:
            self.clear.append((self.clear.pop()[0] if self.was_clear else start, self.time))
        self.was_clear = is_clear

    def __str__(self) -> str:
        if not self.clear:
            return f"{self.frames} frames. Something was hidden in every one."
        stretches = (f"\n  {start:.2f} s to {end:.2f} s" for start, end in self.clear)
        return f"{self.frames} frames. Nothing was hidden in:{''.join(stretches)}"


def parse_bin(description: str) -> Gst.Bin:
    return Gst.parse_bin_from_description_full(description, True, None, Gst.ParseFlags.FATAL_ERRORS)


class Redaction:
    def __init__(self, source: Path, muxer: str, detector: str, settings: list[str]) -> None:
        self.pipeline = Gst.parse_launch(
            f"filesrc name=in ! parsebin name=streams {muxer} name=mux ! filesink name=out"
        )
        self.video = parse_bin(VIDEO.format(detector=detector))
        self.has_video = False
        self.pipeline.get_by_name("in").props.location = str(source)
        self.pipeline.get_by_name("streams").connect("pad-added", self.on_stream)

        hide = self.video.get_by_name("hide")
        for setting in settings:
            name, _, value = setting.partition("=")
            self.set_property(hide, name, value)

    @staticmethod
    def set_property(element: Gst.Element, name: str, value: str) -> None:
        """Unlike Gst.util_set_object_arg(), this does not pass over a mistake."""
        if not element.find_property(name):
            raise Failure(f"clconvolve has no property {name}")
        quoted = value.replace("\\", "\\\\").replace('"', '\\"')
        parsed = Gst.parse_launch(f'clconvolve {name}="{quoted}"')
        element.set_property(name, parsed.get_property(name))

    def add(self, element: Gst.Element) -> Gst.Element:
        self.pipeline.add(element)
        element.sync_state_with_parent()
        return element

    def fail(self, text: str) -> None:
        error = GLib.Error(text)
        self.pipeline.post_message(Gst.Message.new_error(self.pipeline, error, text))

    def on_stream(self, _: Gst.Element, pad: Gst.Pad) -> None:
        caps = pad.get_current_caps() or pad.query_caps()
        kind = caps.get_structure(0).get_name()
        mux = self.pipeline.get_by_name("mux")

        if kind.startswith(("video/", "image/")) and not self.has_video:
            self.has_video = True
            self.pipeline.add(self.video)
            self.video.link_pads("src", mux, "video_%u")
            self.video.sync_state_with_parent()
            branch = Gst.ElementFactory.make("decodebin")
            branch.connect("pad-added", self.on_pictures)
            self.add(branch)
        elif kind.startswith("audio/"):
            if not caps.can_intersect(mux.get_pad_template("audio_%u").get_caps()):
                self.fail(f"this kind of output cannot hold the audio ({kind}); try .mkv")
                return
            branch = self.add(parse_bin(AUDIO))
            branch.link_pads("src", mux, "audio_%u")
        else:
            tqdm.write(f"Leaving out a stream of {kind}", sys.stderr)
            branch = self.add(parse_bin("fakesink async=false"))
        pad.link(branch.get_static_pad("sink"))

    def on_pictures(self, _: Gst.Element, pad: Gst.Pad) -> None:
        # After a detector that takes RGB, the encoder would choose 4:4:4.
        caps = Gst.Caps.from_string("video/x-raw, format=I420")
        colorimetry = pad.get_current_caps().get_structure(0).get_string("colorimetry")
        if colorimetry and colorimetry != "sRGB":
            caps.set_value("colorimetry", colorimetry)
        self.video.get_by_name("format").props.caps = caps
        pad.link(self.video.get_static_pad("sink"))

    def run(self, target: Path) -> Report:
        self.pipeline.get_by_name("out").props.location = str(target)
        try:
            self.pipeline.set_state(Gst.State.PLAYING)
            with tqdm(unit="s", unit_scale=True, leave=False, disable=None) as bar:
                return self.follow(bar)
        finally:
            self.pipeline.set_state(Gst.State.NULL)

    def follow(self, bar: tqdm) -> Report:
        report = Report()
        while True:
            # Not for ever, so that Python sees Ctrl-C.
            message = self.pipeline.get_bus().timed_pop(Gst.SECOND // 10)
            if message is None:
                continue
            if message.type == Gst.MessageType.ERROR:
                raise Failure(message.parse_error()[0].message)
            if message.type == Gst.MessageType.WARNING:
                bar.write(f"Warning: {message.parse_warning()[0].message}", sys.stderr)
            if message.type == Gst.MessageType.EOS:
                if not report.frames:
                    raise Failure("it has no video frames")
                return report
            if message.src.get_name() == "hide" and message.has_name("clconv-stats"):
                report.add_frame(message.get_structure())
                known, duration = message.src.query_duration(Gst.Format.TIME)
                bar.total = max(duration / Gst.SECOND, report.time) if known else None
                bar.update(report.time - bar.n)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("input", type=Path)
    parser.add_argument("output", type=Path, help=", ".join(MUXERS))
    parser.add_argument(
        "settings", nargs="*", metavar="PROPERTY=VALUE", help="for clconvolve, such as filter=fill"
    )
    parser.add_argument(
        "--detector", default=DETECTOR, help="elements that attach boxes, in place of facedetect"
    )
    args = parser.parse_intermixed_args()
    muxer = MUXERS.get(args.output.suffix.lower())
    if not muxer:
        parser.error(f"the output must end in one of {', '.join(MUXERS)}")
    if args.output.resolve() == args.input.resolve():
        parser.error("the output would replace the input")

    # facedetect looks for nose, mouth and eye models that OpenCV no longer has.
    os.environ.setdefault("OPENCV_LOG_LEVEL", "FATAL")
    Gst.init(None)
    try:
        redaction = Redaction(args.input, muxer, args.detector, args.settings)
        # The output appears only once it is whole.
        with tempfile.TemporaryDirectory(dir=args.output.parent) as folder:
            part = Path(folder, args.output.name)
            report = redaction.run(part)
            part.replace(args.output)
    except (Failure, GLib.Error, OSError) as error:
        sys.exit(f"Could not redact {args.input}: {getattr(error, 'message', error)}")
    except KeyboardInterrupt:
        sys.exit(130)
    print(report)


if __name__ == "__main__":
    main()
