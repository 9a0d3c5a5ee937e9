"""Whether a stream without a stated length ends inside a frame, which a decoder would hide."""

from collections.abc import Sequence
from contextlib import suppress
from typing import cast

import av

_JUNK = bytes(range(1, 256))


def ends_midway(codec: av.VideoCodecContext, packets: Sequence[av.Packet]) -> bool:
    """Whether the last of these packets, which start at a key frame, alone is incomplete."""
    if not packets:
        return False
    if codec.name == "hevc":
        # Its decoder reads past the end without complaint, so see whether what lies there matters.
        extended = [*packets[:-1], av.Packet(bytes(packets[-1]) + _JUNK)]
        return _last_pictures(codec, packets) != _last_pictures(codec, extended)
    strict = _like(codec, err_detect="explode")
    failed = [_decode(strict, packet) is None for packet in packets]
    return sum(failed) == 1 and failed[-1]


def _last_pictures(codec: av.VideoCodecContext, packets: Sequence[av.Packet]) -> list[bytes]:
    decoder = _like(codec)
    for packet in packets[:-1]:
        _decode(decoder, packet)
    frames = (_decode(decoder, packets[-1]) or []) + (_decode(decoder, None) or [])
    return [frame.to_ndarray(format="rgb24").tobytes() for frame in frames]


def _like(codec: av.VideoCodecContext, **options: str) -> av.VideoCodecContext:
    decoder = cast(av.VideoCodecContext, av.CodecContext.create(codec.codec, "r"))
    decoder.extradata, decoder.thread_count, decoder.options = codec.extradata, 1, options
    return decoder


def _decode(decoder: av.VideoCodecContext, packet: av.Packet | None) -> list[av.VideoFrame] | None:
    with suppress(av.FFmpegError):
        return decoder.decode(packet)
    return None
