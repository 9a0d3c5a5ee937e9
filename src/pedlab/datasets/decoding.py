"""The frames of whatever FFmpeg has opened, and whether they were all there."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, cast

import av
import numpy as np
from av.container import InputContainer
from av.format import Flags
from av.stream import Disposition

from pedlab.core.errors import PedlabError
from pedlab.datasets.display import Display
from pedlab.datasets.images import check_size
from pedlab.datasets.last_frame import ends_midway

_STREAMED = cast(int, (Flags.no_timestamps | Flags.generic_index | Flags.ts_discont).value)
"""Raw and broadcast streams, which do not say how long they are."""
_LONGEST_GROUP = 1000
# Python 3.11 has only PyAV 18, which by default refuses a file whose title is not UTF-8.
ANY_TITLES: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__ < "19" else {}


class Decoder:
    """Iterate once for upright (height, width, 3) RGB bytes, with square pixels."""

    def __init__(self, container: InputContainer, name: str) -> None:
        self.name, self._container = name, container
        with naming(name):
            self._stream = _main_stream(container)
            self._codec = self._stream.codec_context
            check_size(self._codec.width, self._codec.height)
        self.fps = float(self._stream.guessed_rate or 25)
        seconds = (container.duration or 0) / av.time_base
        self.declared_frames = self._stream.frames or round(seconds * self.fps)
        """An estimate, or 0."""
        self.interruption = ""
        """Why reading stopped, if it did before the end."""
        self._frames, self._cut_off = 0, False
        self._damaged_at: int | None = None

    def __iter__(self) -> Iterator[np.ndarray]:
        return (pixels for _, pixels in self.every(1))

    def every(self, step: int) -> Iterator[tuple[float, np.ndarray]]:
        """Frames step, 2 x step, ..., counted from 1, each after its time in seconds."""
        display, seconds, stamp = Display(self._stream), -1 / self.fps, None
        with self._container, naming(self.name):
            for frame in self._decode():
                self._frames += 1
                # Raw streams have no times, and those of joined recordings start again.
                passed = 0 if stamp is None or frame.time is None else frame.time - stamp
                seconds, stamp = seconds + (passed if passed > 0 else 1 / self.fps), frame.time
                display.follow(frame)
                if self._frames % step == 0:
                    yield seconds, display.show(frame)
        if not self._frames:
            raise PedlabError(f"cannot read any frame of the video {self.name}{self._why}")

    def check_complete(self) -> None:
        """After the last frame, raise if the video is cut off or damaged."""
        if self._cut_off or self.interruption:
            total = f" of {self.declared_frames}" * (self.declared_frames > self._frames)
            raise PedlabError(
                f"the video {self.name} breaks off after frame {self._frames}{total}{self._why}"
            )
        if self._damaged_at is not None:
            raise PedlabError(
                f"the video {self.name} is damaged or breaks off at frame {self._damaged_at}"
            )

    @property
    def _why(self) -> str:
        return self.interruption and f": {self.interruption}"

    def _demux(self) -> Iterator[av.Packet]:
        """The packets of all streams."""
        return self._container.demux()

    def _is_cut_off(self, since_key_frame: Sequence[av.Packet]) -> bool:
        streamed = self._container.format.flags & _STREAMED
        return bool(streamed) and ends_midway(self._codec, since_key_frame)

    def _decode(self) -> Iterator[av.VideoFrame]:
        """Every frame that can be had, also after a damaged one."""
        for packet in self._packets():
            try:
                frames = self._stream.decode(packet)
            except av.FFmpegError as error:
                self._note_damage(error)
                continue
            for frame in frames:
                if frame.is_corrupt:
                    self._note_damage()
                yield frame

    def _packets(self) -> Iterator[av.Packet]:
        """The video's packets, then the empty one that flushes the decoder."""
        since_key_frame: deque[av.Packet] = deque(maxlen=_LONGEST_GROUP)
        partial: dict[int, bool] = {}  # whether each stream's last packet is
        try:
            for packet in self._demux():
                if packet.size:
                    partial[packet.stream_index] = packet.is_corrupt
                if packet.size and packet.stream_index == self._stream.index:
                    if packet.is_keyframe:
                        since_key_frame.clear()
                    since_key_frame.append(packet)
                    yield packet
        except (av.FFmpegError, OSError) as error:
            self._note_damage(error)
            self.interruption = cause_of(error)
        self._cut_off = any(partial.values()) or self._is_cut_off([*since_key_frame])
        flush = av.Packet()
        flush.time_base = self._stream.time_base or Fraction(1)
        yield flush

    def _note_damage(self, error: Exception | None = None) -> None:
        if isinstance(error, MemoryError):
            raise error
        # A recording may well begin between two key frames.
        if self._frames and self._damaged_at is None:
            self._damaged_at = self._frames + 1


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Turn a failure to read the video `name` into a `PedlabError`."""
    try:
        yield
    except (av.FFmpegError, OSError, PedlabError) as error:
        raise PedlabError(f"cannot read the video {name}: {cause_of(error)}") from error


def cause_of(error: Exception) -> str:
    """What went wrong, without the file's name or the address, which may hold a password."""
    if isinstance(error, av.ExitError | TimeoutError):
        return "it timed out"
    return getattr(error, "strerror", None) or str(error)


def _main_stream(container: InputContainer) -> av.VideoStream:
    """The largest moving picture: not cover art, a preview, or text that FFmpeg would render."""
    streams = [
        stream
        for stream in container.streams.video
        if stream.codec_context and not stream.disposition & Disposition.attached_pic
    ]
    if not streams or container.format.name == "tty":
        raise PedlabError("it holds no video that can be decoded")
    return max(streams, key=lambda stream: (stream.frames != 1, stream.codec_context.height))
