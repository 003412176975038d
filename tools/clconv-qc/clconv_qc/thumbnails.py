# SPDX-License-Identifier: LGPL-2.1-or-later
"""Pictures for events. They are kept as the video passes, since a seek may miss its frame."""

import io
from collections import deque
from typing import NamedTuple

from PIL import Image

from .report import Event

HEIGHT = 90
# A run is reported two seconds after it began: this is enough at 240 frames a second.
REMEMBERED = 600


class Frame(NamedTuple):
    number: int
    size: tuple[int, int]
    rgbx: bytes


class Thumbnails:
    caps = f"video/x-raw,format=RGBx,height={HEIGHT},pixel-aspect-ratio=1/1"

    def __init__(self) -> None:
        self._recent: deque[Frame] = deque(maxlen=REMEMBERED)
        self._waiting: list[Event] = []

    def add_frame(self, number: int, size: tuple[int, int], rgbx: bytes) -> None:
        self._recent.append(Frame(number, size, rgbx))
        waiting, self._waiting = self._waiting, []
        for event in waiting:
            self.add_event(event)

    def add_event(self, event: Event) -> None:
        """Gives the event its pictures, now or when its frame comes."""
        if event.frame is None:
            return
        if not self._recent or event.frame > self._recent[-1].number:
            self._waiting.append(event)
        else:
            event.before, event.first = self._jpeg(event.frame - 1), self._jpeg(event.frame)

    def _jpeg(self, number: int) -> bytes | None:
        for frame in reversed(self._recent):
            if frame.number == number:
                jpeg = io.BytesIO()
                picture = Image.frombytes("RGB", frame.size, frame.rgbx, "raw", "RGBX")
                picture.save(jpeg, "JPEG", quality=75, optimize=True)
                return jpeg.getvalue()
        return None
