"""Whether a video file is shorter than its own structure says.

FFmpeg ends a cut-off file as quietly as a whole one. Its frame count and duration cannot tell
either, because trimming, variable frame rates and long sound all make them differ from the frames.
"""

import mmap
import os
from collections.abc import Callable
from typing import BinaryIO

_ASF_PROPERTIES = bytes.fromhex("a1dcab8c47a9cf118ee400c00c205365")
_AVI_UNKNOWN = (bytes(4), b"\xff" * 4)
_DV_SEQUENCE = 12_000  # bytes, of which every kind of frame has a whole number
_MXF_KEY = bytes.fromhex("060e2b34")
_MATROSKA_SEGMENT = 0x18538067


def is_cut_off(file: BinaryIO, container: str) -> bool:
    """`container` is FFmpeg's name for the format. Raw streams have no structure to go by."""
    declared_end = _ENDS.get(container.partition(",")[0])
    size = file.seek(0, os.SEEK_END)
    return declared_end is not None and declared_end(file, size) > size


def index_comes_last(head: bytes) -> bool:
    """Whether these first bytes are of an MP4 or MOV file that can be read only from its end."""
    start = 0
    while (kind := head[start + 4 : start + 8]) in (b"ftyp", b"free", b"skip", b"uuid", b"wide"):
        start += max(int.from_bytes(head[start : start + 4]), 8)
    return start > 0 and kind not in (b"moov", b"moof")


def _read(file: BinaryIO, start: int, count: int) -> bytes:
    file.seek(start)
    return file.read(count)


def _mp4_end(file: BinaryIO, size: int) -> int:
    end = 0
    while end + 8 <= size:
        header = _read(file, end, 16)
        length = int.from_bytes(header[:4])
        length = int.from_bytes(header[8:]) if length == 1 else length
        # Phones append data of their own, which is no box.
        if length < 8 or (end + length > size and header[4:8] not in (b"mdat", b"moof", b"moov")):
            break
        end += length
    return end


def _avi_end(file: BinaryIO, size: int) -> int:
    end = 0
    while (header := _read(file, end, 8)).startswith(b"RIFF"):
        if header[4:] in _AVI_UNKNOWN:  # its recorder never finished it, so the chunks must tell
            return _avi_chunks_end(file, end, size)
        end += 8 + int.from_bytes(header[4:], "little")
    return end


def _avi_chunks_end(file: BinaryIO, end: int, size: int) -> int:
    while end < size and (header := _read(file, end, 8))[0]:  # reserved space holds zeros
        length = 4 if header[:4] in (b"RIFF", b"LIST") else int.from_bytes(header[4:], "little")
        end += 8 + length + length % 2
    return end


def _mxf_end(file: BinaryIO, size: int) -> int:
    end = 0
    while end < size and _MXF_KEY.startswith((header := _read(file, end, 25))[:4]):
        first, *rest = header[16:] or b"\0"
        count = first - 128 if first > 128 else 0  # of the bytes that hold a long length
        end += 17 + count + (int.from_bytes(rest[:count]) if count else first)
    return end


def _y4m_end(file: BinaryIO, size: int) -> int:
    """All frames have one length."""
    file.seek(0)
    start = len(file.readline())
    with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        second = content.find(b"FRAME\n", start + 1)
    return size if second < 0 else size + (start - size) % (second - start)


def _dv_end(file: BinaryIO, size: int) -> int:
    return size + -size % _DV_SEQUENCE


def _matroska_end(file: BinaryIO, size: int) -> int:
    end = 0
    while end < size:
        header = _read(file, end, 12).ljust(12, b"\xff")
        kind_bytes = 9 - header[0].bit_length()
        if kind_bytes > 4 or not header[kind_bytes]:
            break
        length_bytes = 9 - header[kind_bytes].bit_length()
        unknown = (1 << 7 * length_bytes) - 1
        length = int.from_bytes(header[kind_bytes:][:length_bytes]) & unknown
        end += kind_bytes + length_bytes
        if length != unknown:  # live recorders leave it open, and then the children tell
            end += length
            if int.from_bytes(header[:kind_bytes]) == _MATROSKA_SEGMENT:
                break
    return end


def _asf_end(file: BinaryIO, size: int) -> int:
    _, _, properties = _read(file, 0, 1 << 16).partition(_ASF_PROPERTIES)
    return int.from_bytes(properties[24:32], "little")


def _flv_end(file: BinaryIO, size: int) -> int:
    end = 13
    while end < size:
        end += 15 + int.from_bytes(_read(file, end + 1, 3))
    return end


def _ogg_end(file: BinaryIO, size: int) -> int:
    end = 0
    while (header := _read(file, end, 27)).startswith(b"OggS"):
        end += 27 + header[-1] + sum(file.read(header[-1]))
    return end


def _program_stream_end(file: BinaryIO, size: int) -> int:
    end = 0
    while (header := _read(file, end, 14).ljust(14, b"\0"))[:3] == b"\0\0\1" and header[3] > 0xB9:
        if header[3] > 0xBA:
            end += 6 + int.from_bytes(header[4:6])
        else:  # the header of a pack, in MPEG-2 or MPEG-1
            end += 14 + header[13] % 8 if header[4] & 0x40 else 12
    return end


def _transport_stream_end(file: BinaryIO, size: int) -> int:
    """Packets have one length, and start with a G; camcorders put four bytes before it."""
    head = _read(file, 0, 2048)
    for length, lead in ((188, 0), (192, 4), (204, 0)):
        for start in range(length):
            if set(head[start + lead :: length]) == {ord("G")}:
                return size + (start - size) % length
    return size


_ENDS: dict[str, Callable[[BinaryIO, int], int]] = {
    "mov": _mp4_end,
    "avi": _avi_end,
    "mxf": _mxf_end,
    "yuv4mpegpipe": _y4m_end,
    "dv": _dv_end,
    "matroska": _matroska_end,
    "asf": _asf_end,
    "flv": _flv_end,
    "ogg": _ogg_end,
    "mpeg": _program_stream_end,
    "mpegts": _transport_stream_end,
}
