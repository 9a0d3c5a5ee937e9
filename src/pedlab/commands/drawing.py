"""Boxes drawn on images and video."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path
from pedlab.datasets.seq import Seq
from pedlab.datasets.videos import Video

_YELLOW, _BLACK = (240, 228, 66), (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_boxes(image: np.ndarray, detections: np.ndarray) -> np.ndarray:
    """A copy with each box and its probability, or failing that its score; the best on top."""
    canvas = image.copy()
    line = max(1, round(max(image.shape) / 400))
    size, weight = 0.3 + 0.1 * line, (line + 1) // 2
    for found in detections[::-1]:
        x, y, width, height = (round(float(found[side])) for side in "xywh")
        cv2.rectangle(canvas, (x, y, width, height), _YELLOW, line)
        label = f"{found['score' if np.isnan(found['probability']) else 'probability']:.2f}"
        (label_width, label_height), _ = cv2.getTextSize(label, _FONT, size, weight)
        left, top = max(x, 0), max(y - label_height - 4, 0)
        cv2.rectangle(canvas, (left, top, label_width + 4, label_height + 4), _YELLOW, cv2.FILLED)
        origin = left + 2, top + label_height + 1
        cv2.putText(canvas, label, origin, _FONT, size, _BLACK, weight, cv2.LINE_AA)
    return canvas


def save_image(image: np.ndarray, path: Path) -> None:
    with atomic_path(path) as partial:
        Image.fromarray(image).save(partial, quality=92, compress_level=1)


@contextmanager
def video_writer(
    path: Path, like: Video | Seq, step: int
) -> Iterator[Callable[[np.ndarray], object]]:
    """Yield a function that appends an RGB frame."""
    with atomic_path(path) as partial:
        codec, size = cv2.VideoWriter.fourcc(*"mp4v"), (like.width, like.height)
        writer = cv2.VideoWriter(
            str(partial.absolute()), cv2.CAP_FFMPEG, codec, like.fps / step, size
        )
        try:
            if not writer.isOpened():
                raise PedlabError(f"cannot write the video {path}")
            yield lambda frame: writer.write(cv2.cvtColor(frame, cv2.COLOR_RGB2BGR))
        finally:
            writer.release()
