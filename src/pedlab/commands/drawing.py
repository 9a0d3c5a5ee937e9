"""Boxes drawn on images and video, and where those drawings go."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
from PIL import Image

from pedlab.commands.inputs import Inputs
from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path, identity, is_drawing, mark_as_drawing

_YELLOW, _BLACK = (240, 228, 66), (0, 0, 0)
_FONT = cv2.FONT_HERSHEY_SIMPLEX
_WRITTEN_SUFFIXES = frozenset(
    {".bmp", ".gif", ".jfif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
)
_TICK = Fraction(1, 90_000)


def drawing_paths(inputs: Inputs, folder: Path) -> dict[Path, Path]:
    """Mirror the inputs' folders under `folder`. Only earlier drawings may be replaced."""
    originals = {identity(path): path for path in inputs.places if path.exists()}
    sources: dict[Path, Path] = {}
    for path, place in inputs.places.items():
        kept, added = ({".mp4"}, ".mp4") if path in inputs.videos else (_WRITTEN_SUFFIXES, ".jpg")
        drawing = folder / (place if path.suffix.lower() in kept else f"{place}{added}")
        if sources.setdefault(drawing, path) != path:
            raise PedlabError(f"{sources[drawing]} and {path} would share a drawing; rename one")
        if drawing.exists() and identity(drawing) in originals:
            raise PedlabError(
                f"a drawing would replace the input {originals[identity(drawing)]}; "
                "give --draw a folder outside the inputs"
            )
        if os.path.lexists(drawing) and not is_drawing(drawing):
            raise PedlabError(
                f"a drawing would replace {drawing}, which pedlab did not draw; "
                "give --draw another folder"
            )
    return {path: drawing for drawing, path in sources.items()}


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
    with _marked(path) as partial:
        Image.fromarray(image).save(partial, quality=92, compress_level=1)


@contextmanager
def video_writer(
    path: Path, fps: float, first: np.ndarray
) -> Iterator[Callable[[float, np.ndarray], None]]:
    """Yield a function that appends an RGB frame, at a time in seconds, to an H.264 file.

    All frames are scaled to the size of `first`.
    """
    import av  # slow to import, and stills do not need it

    with _marked(path) as partial, av.open(str(partial.absolute()), "w") as container:
        rate = Fraction(max(fps, 0.001)).limit_denominator(1001)
        stream = container.add_stream("h264", rate, {"preset": "ultrafast"})
        codec = stream.codec_context
        codec.height, codec.width = (side + side % 2 for side in first.shape[:2])  # H.264's rule
        codec.time_base = _TICK

        def write(seconds: float, pixels: np.ndarray) -> None:
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
            frame.pts, frame.time_base = round(seconds / _TICK), _TICK
            container.mux(stream.encode(frame))

        yield write
        container.mux(stream.encode())


@contextmanager
def _marked(path: Path) -> Iterator[Path]:
    with atomic_path(path) as partial:
        yield partial
        mark_as_drawing(partial)
