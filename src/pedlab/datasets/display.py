"""Decoded frames, as a player shows them."""

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from pedlab.datasets.images import as_rgb, check_size


class Display:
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
        """Upright (height, width, 3) RGB bytes."""
        # Whole frames share out the cores better than slices of one, which wait for each other.
        converted = self._reformatter.reformat(frame, format=_layout(frame.format), threads=1)
        pixels = as_rgb(converted.to_ndarray())
        if self._stretched != self._stored:
            pixels = cv2.resize(pixels, self._stretched, interpolation=cv2.INTER_CUBIC)
        (across, skew_down), (skew_across, down) = self._matrix.tolist()
        if abs(skew_down) > abs(across):
            pixels, across, down = cv2.transpose(pixels), skew_across, skew_down
        if across < 0:
            pixels = cv2.flip(pixels, 1)
        return cv2.flip(pixels, 0) if down < 0 else np.ascontiguousarray(pixels)


def _layout(stored: av.VideoFormat) -> str:
    """The pixel format that keeps all the bits."""
    if stored.components[0].bits <= 8:
        return "rgb24"
    if len(stored.components) > 2:
        return "rgb48le"
    return "grayf32le" if stored.name.startswith("grayf") else "gray16le"
