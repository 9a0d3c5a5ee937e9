"""Video files, one frame at a time, as a player shows them."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from typing import Any, cast

import av
import cv2
import numpy as np
from av.format import Flags
from av.stream import Disposition
from av.video.reformatter import VideoReformatter

from pedlab.core.errors import PedlabError
from pedlab.core.files import AnyPath
from pedlab.datasets.containers import is_cut_off
from pedlab.datasets.images import as_rgb, check_size
from pedlab.datasets.seq import Seq

_STREAMED = (Flags.no_timestamps | Flags.generic_index | Flags.ts_discont).value
"""Raw and broadcast streams, which do not say how long they are."""
_LONGEST_GROUP = 1000
# Python 3.11 has only PyAV 18, which by default refuses a file whose title is not UTF-8.
_ANY_TITLES: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__ < "19" else {}


class Video:
    """Iterate once for upright (height, width, 3) RGB bytes, with square pixels."""

    def __init__(self, path: AnyPath) -> None:
        self.path = Path(path)
        with self._naming():
            # Absolute, so that FFmpeg never takes a file name for a protocol.
            self._container = av.open(str(self.path.absolute()), **_ANY_TITLES)
            self._stream = _main_stream(self._container)
            self._codec = self._stream.codec_context
            check_size(self._codec.width, self._codec.height)
        self._codec.thread_type = "AUTO"
        self.fps = float(self._stream.guessed_rate or 25)
        seconds = (self._container.duration or 0) / av.time_base
        self.declared_frames = self._stream.frames or round(seconds * self.fps)
        """An estimate, or 0."""
        self._frames, self._cut_off = 0, False
        self._damaged_at: int | None = None

    def __iter__(self) -> Iterator[np.ndarray]:
        return (pixels for _, pixels in self.every(1))

    def every(self, step: int) -> Iterator[tuple[float, np.ndarray]]:
        """Frames step, 2 x step, ..., counted from 1, each after its time in seconds."""
        display, seconds, stamp = _Display(self._stream), -1 / self.fps, None
        with self._container, self._naming():
            for frame in self._decode():
                self._frames += 1
                # Raw streams have no times, and those of joined recordings start again.
                passed = 0 if stamp is None or frame.time is None else frame.time - stamp
                seconds, stamp = seconds + (passed if passed > 0 else 1 / self.fps), frame.time
                display.follow(frame)
                if self._frames % step == 0:
                    yield seconds, display.show(frame)
        if not self._frames:
            raise PedlabError(f"cannot read any frame of the video {self.path}")

    def check_complete(self) -> None:
        """After the last frame, raise if the file is cut off or damaged."""
        if self._cut_off:
            total = f" of {self.declared_frames}" * (self.declared_frames > self._frames)
            raise PedlabError(f"the video {self.path} breaks off after frame {self._frames}{total}")
        if self._damaged_at is not None:
            raise PedlabError(
                f"the video {self.path} is damaged or breaks off at frame {self._damaged_at}"
            )

    @contextmanager
    def _naming(self) -> Iterator[None]:
        try:
            yield
        except (av.FFmpegError, OSError, PedlabError) as error:
            cause = getattr(error, "strerror", error)
            raise PedlabError(f"cannot read the video {self.path}: {cause}") from error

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
        container = self._container
        since_key_frame: deque[av.Packet] = deque(maxlen=_LONGEST_GROUP)
        partial: dict[int, bool] = {}  # whether each stream's last packet is
        try:
            for packet in container.demux():
                if packet.size:
                    partial[packet.stream_index] = packet.is_corrupt
                if packet.size and packet.stream_index == self._stream.index:
                    if packet.is_keyframe:
                        since_key_frame.clear()
                    since_key_frame.append(packet)
                    yield packet
        except av.FFmpegError as error:
            self._note_damage(error)
        self._cut_off = (
            any(partial.values())
            or is_cut_off(self.path, container.format.name)
            or (bool(container.format.flags & _STREAMED) and self._ends_midway(since_key_frame))
        )
        flush = av.Packet()
        flush.time_base = self._stream.time_base or Fraction(1)
        yield flush

    def _ends_midway(self, packets: Iterable[av.Packet]) -> bool:
        """Whether the last frame alone is incomplete, which an ordinary decoder would hide."""
        strict = cast(av.VideoCodecContext, av.CodecContext.create(self._codec.codec, "r"))
        strict.extradata, strict.thread_count = self._codec.extradata, 1
        strict.options = {"err_detect": "explode"}
        failed = []
        for packet in packets:
            try:
                strict.decode(packet)
                failed.append(False)
            except av.FFmpegError:
                failed.append(True)
        return sum(failed) == 1 and failed[-1]

    def _note_damage(self, error: Exception | None = None) -> None:
        if isinstance(error, MemoryError):
            raise error
        # A recording may well begin between two key frames.
        if self._frames and self._damaged_at is None:
            self._damaged_at = self._frames + 1


class _Display:
    """Turns stored frames into shown ones. Stretching makes pixels square, and loses none."""

    def __init__(self, stream: av.VideoStream) -> None:
        self._codec = stream.codec_context
        declared = stream.sample_aspect_ratio  # the container's word overrides the codec's
        self._container_aspect = declared if declared != self._codec.sample_aspect_ratio else None
        self._reformatter = VideoReformatter()  # one for all frames, because it is slow to set up
        self._stored = self._stretched = (0, 0)
        self._matrix: np.ndarray = np.eye(2)

    def follow(self, frame: av.VideoFrame) -> None:
        """Take in the first frame's shape and orientation, and again when the size changes."""
        if (frame.width, frame.height) == self._stored:
            return
        self._stored = frame.width, frame.height
        aspect = float(self._container_aspect or self._codec.sample_aspect_ratio or 1)
        self._stretched = round(frame.width * max(aspect, 1)), round(frame.height / min(aspect, 1))
        check_size(*self._stretched)
        if (matrix := frame.side_data.get("DISPLAYMATRIX")) is not None:
            self._matrix = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2]

    def show(self, frame: av.VideoFrame) -> np.ndarray:
        converted = self._reformatter.reformat(frame, format=_layout(frame.format))
        pixels = as_rgb(converted.to_ndarray())
        if self._stretched != self._stored:
            pixels = cv2.resize(pixels, self._stretched, interpolation=cv2.INTER_CUBIC)
        (across, skew_down), (skew_across, down) = self._matrix.tolist()
        if abs(skew_down) > abs(across):
            pixels, across, down = cv2.transpose(pixels), skew_across, skew_down
        if across < 0:
            pixels = cv2.flip(pixels, 1)
        return cv2.flip(pixels, 0) if down < 0 else np.ascontiguousarray(pixels)


def open_video(path: AnyPath) -> Video | Seq:
    """The right reader for a video file."""
    return Seq(path) if Path(path).suffix.lower() == ".seq" else Video(path)


def _main_stream(container: av.container.InputContainer) -> av.VideoStream:
    """The largest moving picture: not cover art, a preview, or text that FFmpeg would render."""
    streams = [
        stream
        for stream in container.streams.video
        if stream.codec_context and not stream.disposition & Disposition.attached_pic
    ]
    if not streams or container.format.name == "tty":
        raise PedlabError("it holds no video that can be decoded")
    return max(streams, key=lambda stream: (stream.frames != 1, stream.codec_context.height))


def _layout(stored: av.VideoFormat) -> str:
    """The pixel format that keeps all the bits."""
    if stored.components[0].bits <= 8:
        return "rgb24"
    if len(stored.components) > 2:
        return "rgb48le"
    return "grayf32le" if stored.name.startswith("grayf") else "gray16le"
