"""Norpix `.seq` video, the container of the Caltech frames. OpenCV cannot be trusted with it."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

import numpy as np
from PIL import Image

from pedlab.core.errors import PedlabError
from pedlab.core.files import AnyPath, atomic_path
from pedlab.datasets.images import check_size, decode_image

_MAGIC = 0xFEED
# Magic, name, version, header bytes, description; then width, height, bit depth, real bit depth,
# image bytes, format, frame count, origin, bytes from one raw frame to the next, and frame rate.
_HEADER = struct.Struct("<I24sII512s9Id432x")
_LENGTH = struct.Struct("<I")
_JPEG, _PNG = b"\xff\xd8\xff", b"\x89PN"
_SIGNATURES = {102: _JPEG, 201: _JPEG, 1: _PNG, 2: _PNG}
_RAW_CHANNELS = {100: 1, 200: 3}
_TRAILERS = (8, 16)


class Seq:
    """Frames by index, as (height, width, 3) RGB bytes. Any number of threads may read at once."""

    def __init__(self, path: AnyPath) -> None:
        self.path = path = Path(path)
        try:
            with path.open("rb") as file:
                fields = _HEADER.unpack(file.read(_HEADER.size))
            if fields[0] != _MAGIC:
                raise PedlabError("it is not a Norpix .seq file")
            self.width, self.height, _, _, _, self._format = fields[5:11]
            self.declared_frames, _, self._raw_stride = fields[11:14]
            self.fps = fields[14] if 0 < fields[14] < 1e4 else 30.0
            check_size(self.width, self.height)
            self._raw_bytes = self.width * self.height * _RAW_CHANNELS.get(self._format, 0)
            if self._format not in _SIGNATURES and not 0 < self._raw_bytes <= self._raw_stride:
                raise PedlabError(f"its format {self._format} is not JPEG, PNG, grey or BGR")
        except (OSError, PedlabError, struct.error) as error:
            cause = "its header is cut off" if isinstance(error, struct.error) else error
            raise PedlabError(f"cannot read the video {path}: {cause}") from error

    def __len__(self) -> int:
        return len(self._index[0])

    def __getitem__(self, index: int) -> np.ndarray:
        if not 0 <= index < len(self):
            raise PedlabError(
                f"the video {self.path} has no frame {index + 1}: it ends after frame {len(self)}"
            )
        with self.path.open("rb") as file:  # one for each call, so threads share no position
            file.seek(self._index[0][index])
            if self._raw_bytes:
                pixels = np.frombuffer(file.read(self._raw_bytes), np.uint8)
                bgr = pixels.reshape(self.height, self.width, -1)
                return np.broadcast_to(bgr, (self.height, self.width, 3))[..., ::-1].copy()
            encoded = file.read(_LENGTH.unpack(file.read(_LENGTH.size))[0] - _LENGTH.size)
        return decode_image(BytesIO(encoded), f"{self.path}#{index + 1}")

    def __iter__(self) -> Iterator[np.ndarray]:
        return (pixels for _, pixels in self.every(1))

    def every(self, step: int) -> Iterator[tuple[float, np.ndarray]]:
        """Frames step, 2 x step, ..., counted from 1, each after its time in seconds."""
        if not len(self):
            raise PedlabError(f"cannot read any frame of the video {self.path}")
        return ((index / self.fps, self[index]) for index in range(step - 1, len(self), step))

    def check_complete(self) -> None:
        """Raise if the file is cut off."""
        if not self._index[1]:
            raise PedlabError(f"the video {self.path} breaks off after frame {len(self)}")

    @cached_property
    def _index(self) -> tuple[Sequence[int], bool]:
        """Where the whole frames start, and whether the file ends as it should.

        The header's frame count may be 0 or too high, so only the frames themselves can tell.
        """
        size = self.path.stat().st_size
        if self._raw_bytes:
            starts = range(_HEADER.size, size - self._raw_bytes + 1, self._raw_stride)
            return starts, size - _HEADER.size - len(starts) * self._raw_stride <= max(_TRAILERS)
        offsets: list[int] = []
        end = _HEADER.size
        with self.path.open("rb", buffering=0) as file:
            while frame := self._frame_after(file, end, _TRAILERS if offsets else (0,)):
                start, end = frame
                if end > size:
                    return offsets, False
                offsets.append(start)
        all_declared = len(offsets) == self.declared_frames
        return offsets, all_declared or size - end in (8, 16, 24, 32)

    def _frame_after(self, file: BinaryIO, end: int, gaps: Sequence[int]) -> tuple[int, int] | None:
        file.seek(end)
        ahead = file.read(32)
        for gap in gaps:
            if ahead.startswith(_SIGNATURES[self._format], gap + _LENGTH.size):
                length = _LENGTH.unpack_from(ahead, gap)[0]
                if length > _LENGTH.size:
                    return end + gap, end + gap + length
        return None


def write_seq(path: AnyPath, frames: Iterable[np.ndarray], fps: float = 30.0) -> None:
    """Pack RGB frames of one size as JPEG, as Caltech does."""
    count, height, width = 0, 0, 0
    with atomic_path(path) as partial, partial.open("wb") as file:
        file.seek(_HEADER.size)
        for frame in frames:
            if count and frame.shape[:2] != (height, width):
                raise PedlabError(f"the frames of {path} must all be {width}x{height}")
            height, width = frame.shape[:2]
            Image.fromarray(frame).save(jpeg := BytesIO(), "JPEG", quality=90)
            file.write(_LENGTH.pack(_LENGTH.size + jpeg.tell()) + jpeg.getvalue())
            file.write(struct.pack("<IHH", *divmod(round(1000 * count / fps), 1000), 0))
            count += 1
        raw = 3 * width * height
        name = "Norpix seq".encode("utf-16-le")
        file.seek(0)
        layout = width, height, 24, 8, raw, 201, count, 0, raw + 512
        file.write(_HEADER.pack(_MAGIC, name, 3, _HEADER.size, b"", *layout, fps))
