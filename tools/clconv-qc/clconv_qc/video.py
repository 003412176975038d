# SPDX-License-Identifier: LGPL-2.1-or-later
"""Measures a video file with clstats."""

import io
import threading
import time
from typing import TYPE_CHECKING

import gi

from . import containers
from .report import FIELDS, SECOND, Progress, Record, Report, Unreadable
from .text import time_code

try:
    gi.require_version("Gst", "1.0")
except ValueError as error:
    raise ImportError(error) from error
from gi.repository import GLib, Gst  # noqa: E402

if TYPE_CHECKING:
    from .thumbnails import Thumbnails

# Seconds that the frames on their way get to arrive after an error.
PATIENCE = 5
# Seconds without a frame after which a file, but not a pipe, is given up.
STALL = 300
POLLS_A_SECOND = 50
# Seconds that the streams may fall short of the duration in the header.
SLACK = 1
NOT_VIDEO = ("audio/", "text/", "subtitle/", "subpicture/", "closedcaption/")


def _record(structure: Gst.Structure) -> Record:
    values = ((name, structure.get_value(name)) for name in FIELDS)
    return {name: value for name, value in values if value not in (None, Gst.CLOCK_TIME_NONE)}


def _size(caps: Gst.Caps) -> tuple[int, int]:
    structure = caps.get_structure(0)
    return structure.get_value("width"), structure.get_value("height")


def _end(sample: Gst.Sample | None) -> float:
    buffer = sample and sample.get_buffer()
    if not buffer or buffer.pts == Gst.CLOCK_TIME_NONE:
        return 0
    duration = 0 if buffer.duration == Gst.CLOCK_TIME_NONE else buffer.duration
    return float(buffer.pts + duration) / SECOND


def _hold_demuxer(decoder: Gst.Element) -> None:
    """decodebin drops the errors of a demuxer that it is still plugging, and then
    waits for ever. So the demuxer's first read waits until that is done."""
    plugged = threading.Event()

    def wait(pad: Gst.Pad, info: Gst.PadProbeInfo) -> Gst.PadProbeReturn:
        plugged.wait(PATIENCE)
        return Gst.PadProbeReturn.REMOVE

    finder = decoder.get_by_name("typefind")
    finder.connect_after("have-type", lambda *_: plugged.set())
    finder.get_static_pad("src").add_probe(Gst.PadProbeType.PULL | Gst.PadProbeType.BLOCK, wait)


class Measurement:
    """The _on methods run in streaming threads. Only the caller's touches the report."""

    def __init__(
        self, file: io.BufferedReader, report: Report, thumbnails: "Thumbnails | None"
    ) -> None:
        self._fd = file.fileno()
        self._is_pipe = not file.seekable()
        self._report = report
        self._thumbnails = thumbnails
        self._container: tuple[str, int | None] = ("", None)
        self._other_sinks: dict[Gst.Pad, Gst.Element] = {}
        self._has_video = False
        self._why_no_video = "has no video"
        self._last: Gst.Sample | None = None
        self._duration: float | None = None
        self._error: str | None = None

        # The file goes by its descriptor: GStreamer would put its name, which
        # need not be UTF-8, into messages.
        source = f"fdsrc fd={self._fd}" if self._is_pipe else f"filesrc location=/dev/fd/{self._fd}"
        shrink = f"! videoscale ! videoconvert ! {thumbnails.caps}" if thumbnails else ""
        self._pipeline = Gst.parse_launch(
            f"{source} ! decodebin name=decoder "
            "queue name=video max-size-buffers=3 max-size-bytes=0 max-size-time=0 "
            f"! videoconvert ! clstats detect=all post-messages=false {shrink} "
            "! appsink name=sink sync=false async=false max-buffers=4"
        )
        self._bus = self._pipeline.get_bus()
        self._video = self._pipeline.get_by_name("video").get_static_pad("sink")
        self._sink = self._pipeline.get_by_name("sink")

    def run(self, progress: Progress) -> None:
        decoder = self._pipeline.get_by_name("decoder")
        _hold_demuxer(decoder)
        handlers = [
            decoder.connect("autoplug-continue", self._on_stream_found),
            decoder.connect("unknown-type", self._on_unknown_type),
            decoder.connect("pad-added", self._on_pad_added),
            decoder.connect("pad-removed", self._on_pad_removed),
            decoder.connect("no-more-pads", self._on_no_more_pads),
        ]
        try:
            # A failure to start comes as an error message too.
            self._pipeline.set_state(Gst.State.PLAYING)
            self._take_frames(progress)
            early_end = self._find_early_end()
        finally:
            # Stopping ends the open runs, and NULL would drop their messages.
            self._pipeline.set_state(Gst.State.READY)
            self._take_messages()
            self._pipeline.set_state(Gst.State.NULL)
            for handler in handlers:
                decoder.disconnect(handler)

        cut = containers.find_cut(self._fd, *self._container)
        if self._report.frames and (cause := cut or self._error or early_end):
            raise Unreadable(f"breaks off at {time_code(self._report.end)}: {cause}")
        if cut:
            raise Unreadable(f"breaks off, and no frame can be read: {cut}")
        if not self._report.frames:
            raise Unreadable(self._error or "has no video frames")

    def _on_stream_found(self, decoder: Gst.Element, pad: Gst.Pad, caps: Gst.Caps) -> bool:
        """Whether to decode it. The first is the file itself."""
        structure = caps.get_structure(0)
        if self._container[0]:
            return not structure.get_name().startswith(NOT_VIDEO)
        self._container = structure.get_name(), structure.get_value("packetsize")
        return True

    def _on_unknown_type(self, decoder: Gst.Element, pad: Gst.Pad, caps: Gst.Caps) -> None:
        if caps.to_string().startswith(("video/", "image/")):
            self._why_no_video = f"GStreamer has no decoder for {caps.get_structure(0).get_name()}"

    def _on_pad_added(self, decoder: Gst.Element, pad: Gst.Pad) -> None:
        caps = pad.get_current_caps() or pad.query_caps(None)
        if caps.to_string().startswith("video/x-raw") and not self._video.is_linked():
            self._has_video = True
            pad.link(self._video)
            return
        sink = Gst.parse_launch("fakesink sync=false async=false")
        self._other_sinks[pad] = sink
        self._pipeline.add(sink)
        sink.sync_state_with_parent()
        pad.link(sink.get_static_pad("sink"))

    def _on_pad_removed(self, decoder: Gst.Element, pad: Gst.Pad) -> None:
        # Joined files change their streams, and the pipeline waits for every sink's end.
        if sink := self._other_sinks.get(pad):
            sink.get_static_pad("sink").send_event(Gst.Event.new_eos())

    def _on_no_more_pads(self, decoder: Gst.Element) -> None:
        if not self._has_video:
            error = GLib.Error(self._why_no_video, "clconv-qc", 0)
            decoder.post_message(Gst.Message.new_error(decoder, error, ""))

    def _take_frames(self, progress: Progress) -> None:
        # Polls are counted, as a clock would run on while the process is suspended.
        idle = 0
        while not self._take_messages():
            # With no timeout, Ctrl-C would have to wait for the next frame.
            if sample := self._sink.emit("try-pull-sample", Gst.SECOND // POLLS_A_SECOND):
                idle = 0
                self._take_frame(sample)
                progress(self._report.end / self._duration if self._duration else None)
                continue
            if self._sink.get_property("eos"):
                # Now it does not wait, but the other streams have yet to end.
                time.sleep(1 / POLLS_A_SECOND)
            idle += 1
            if self._error and (not self._has_video or idle > PATIENCE * POLLS_A_SECOND):
                return
            if idle > STALL * POLLS_A_SECOND and not self._is_pipe:
                self._error = f"no frame came for {STALL} s"
                return
        while sample := self._sink.emit("try-pull-sample", 0):
            self._take_frame(sample)

    def _take_frame(self, sample: Gst.Sample) -> None:
        buffer = sample.get_buffer()
        meta = buffer.get_custom_meta("GstClconvStatsMeta")
        if not meta:
            return
        record = _record(meta.get_structure())
        if not self._report.size:
            self._report.size = _size(self._video.get_current_caps())
        if self._report.frames % 256 == 0:
            self._query_duration()
        self._report.add_frame(record)
        self._last = sample
        if self._thumbnails:
            pixels = buffer.extract_dup(0, buffer.get_size())
            self._thumbnails.add_frame(record["frame"], _size(sample.get_caps()), pixels)

    def _take_messages(self) -> bool:
        """Returns whether every stream has ended."""
        ended = False
        types = Gst.MessageType
        wanted = types.EOS | types.ERROR | types.WARNING | types.ELEMENT
        while message := self._bus.pop_filtered(wanted):
            if message.type == types.EOS:
                ended = True
            elif message.type == types.ERROR:
                self._note_error(message.parse_error()[0])
            elif message.type == types.WARNING:
                self._note_warning(message.parse_warning()[0])
            elif message.has_name("clconv-event"):
                structure = message.get_structure()
                event = self._report.add_event(structure.get_value("type"), _record(structure))
                if event and self._thumbnails:
                    self._thumbnails.add_event(event)
        return ended

    def _note_error(self, error: GLib.Error) -> None:
        errors = Gst.StreamError
        if not self._container[0] and error.domain == GLib.quark_to_string(errors.quark()):
            error.message = f"is not a video or a clstats log: {error.message}"
        self._error = self._error or error.message

    def _note_warning(self, warning: GLib.Error) -> None:
        if warning.message not in self._report.warnings:
            self._report.warnings.append(warning.message)

    def _query_duration(self) -> None:
        known, duration = self._video.peer_query_duration(Gst.Format.TIME)
        if known and duration > 0:
            self._duration = duration / SECOND

    def _find_early_end(self) -> str | None:
        if self._container[0] not in containers.TIMED or not self._duration:
            return None
        # The sound of a whole file may go on after its picture.
        others = [sink.get_property("last-sample") for sink in self._other_sinks.values()]
        if max(map(_end, [self._last, *others])) + SLACK >= self._duration:
            return None
        return f"its header says that it lasts {time_code(self._duration)}"


def read(
    file: io.BufferedReader,
    report: Report,
    progress: Progress,
    thumbnails: "Thumbnails | None" = None,
) -> None:
    Gst.init(None)
    if not Gst.ElementFactory.find("clstats"):
        raise Unreadable("GStreamer cannot find clstats: set GST_PLUGIN_PATH to its folder")
    try:
        Measurement(file, report, thumbnails).run(progress)
    except GLib.Error as error:
        raise Unreadable(error.message) from error
