# SPDX-License-Identifier: LGPL-2.1-or-later
"""Tells from its container that a file was cut short. Demuxers often just end."""

import mmap
import os
import struct

MP4 = ("video/quicktime", "video/mj2", "application/x-3gp")
MATROSKA = ("video/x-matroska", "video/webm")
# Their headers state a duration. That of any other file is only an estimate.
TIMED = (*MP4, *MATROSKA, "video/x-flv", "video/x-ms-asf", "application/mxf")


def _mp4_size(fd: int, size: int) -> int:
    at = 0
    while at + 16 <= size:
        length, name, long_length = struct.unpack(">I4sQ", os.pread(fd, 16, at))
        length = long_length if length == 1 else length
        # A box may be left open, and cameras append data of their own.
        if length < 8 or (at + length > size and name not in (b"mdat", b"moov", b"moof")):
            break
        at += length
    return at


def _matroska_size(fd: int, size: int) -> int:
    at = 0
    for _ in ("the EBML header", "the segment"):
        field = os.pread(fd, 8, at + 4).ljust(8, b"\0")
        width = min(9 - field[0].bit_length(), 8)
        unknown = (1 << 7 * width) - 1
        length = int.from_bytes(field[:width], "big") & unknown
        if length == unknown:
            return size
        at += 4 + width + length
    return at


def _avi_size(fd: int, size: int) -> int:
    at = 0
    while (head := os.pread(fd, 8, at)).startswith(b"RIFF"):
        length = int.from_bytes(head[4:], "little")
        if length == 0xFFFFFFFF:  # written to a pipe
            break
        at += 8 + length
    return at


def _y4m_ends_with_a_frame(fd: int) -> bool:
    with mmap.mmap(fd, 0, access=mmap.ACCESS_READ) as data:
        first = data.find(b"FRAME\n")
        second = data.find(b"FRAME\n", first + 1)
        return second < 0 or (len(data) - first) % (second - first) == 0


def _ogg_ends_its_stream(fd: int, size: int) -> bool:
    tail = os.pread(fd, 65536, max(size - 65536, 0))
    page = tail[tail.rfind(b"OggS\0") :]
    if len(page) < 27 or not page[5] & 4:
        return False
    return len(page) >= 27 + page[26] + sum(page[27 : 27 + page[26]])


def _ends_with_a_packet(fd: int, size: int, packet: int) -> bool:
    # Counted from the end, as a capture may begin anywhere. M2TS puts its
    # four extra bytes before the sync byte, and the others after the packet.
    last = size - (188 if packet == 192 else packet)
    return all(os.pread(fd, 1, at) == b"G" for at in range(last, -1, -packet)[:4])


def find_cut(fd: int, media_type: str, packet_size: int | None) -> str | None:
    """What shows that the file is not whole, if anything does."""
    size = stated = os.fstat(fd).st_size
    if not size:  # a pipe
        return None
    if media_type in MP4:
        stated = _mp4_size(fd, size)
    elif media_type in MATROSKA:
        stated = _matroska_size(fd, size)
    elif media_type == "video/x-msvideo":
        stated = _avi_size(fd, size)
    elif media_type == "application/x-yuv4mpeg" and not _y4m_ends_with_a_frame(fd):
        return "its last frame is not whole"
    elif media_type in ("video/ogg", "application/ogg") and not _ogg_ends_its_stream(fd, size):
        return "its last page is missing"
    elif media_type == "video/mpegts" and not _ends_with_a_packet(fd, size, packet_size or 188):
        return "its last packet is not whole"
    return f"it has {size:,} of {stated:,} bytes" if stated > size else None
