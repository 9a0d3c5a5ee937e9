"""Video files, one frame at a time."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.datasets.images import check_size
from pedlab.datasets.seq import Seq


class Video:
    """Iterate once for upright (height, width, 3) RGB frames."""

    def __init__(self, path: Path) -> None:
        self.path = path
        # Absolute, so that FFmpeg never takes a file name for a protocol.
        self._capture = cv2.VideoCapture(str(path.absolute()), cv2.CAP_FFMPEG)
        if not self._capture.isOpened():
            raise PedlabError(f"cannot read the video {path}")
        self.width = int(self._capture.get(cv2.CAP_PROP_FRAME_WIDTH))
        self.height = int(self._capture.get(cv2.CAP_PROP_FRAME_HEIGHT))
        self.fps = self._capture.get(cv2.CAP_PROP_FPS) or 25.0
        self.declared_frames = max(0, int(self._capture.get(cv2.CAP_PROP_FRAME_COUNT)))
        self._frames, self._seconds = 0, 0.0
        try:
            check_size(self.width, self.height)
        except PedlabError as error:
            raise PedlabError(f"cannot read the video {path}: {error}") from error

    def __iter__(self) -> Iterator[np.ndarray]:
        return self.every(1)

    def every(self, step: int) -> Iterator[np.ndarray]:
        """Frames step, 2 x step, ..., counted from 1."""
        while self._capture.grab():
            self._frames += 1
            self._seconds = self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000
            if self._frames % step == 0:
                decoded, frame = self._capture.retrieve()
                if not decoded:
                    raise PedlabError(f"cannot read frame {self._frames} of the video {self.path}")
                yield cv2.cvtColor(frame, cv2.COLOR_BGR2RGB)
        if not self._frames:
            raise PedlabError(f"cannot read any frame of the video {self.path}")

    def check_complete(self) -> None:
        """Call after the last frame: OpenCV ends a damaged video as quietly as a whole one."""
        # Some containers give only duration times rate, which variable-rate video falls short of.
        if max(self._frames, self._seconds * self.fps) < 0.9 * self.declared_frames:
            raise PedlabError(
                f"the video {self.path} breaks off after frame {self._frames} "
                f"of {self.declared_frames}"
            )


def open_video(path: Path) -> Video | Seq:
    return Seq(path) if path.suffix.lower() == ".seq" else Video(path)
