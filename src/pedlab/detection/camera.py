"""The camera that a detector was trained for, and whether a frame comes from it."""

import logging
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import cv2
import numpy as np

from pedlab.calibration.calibrator import Calibrator
from pedlab.detection.perspective import Perspective
from pedlab.detection.scan import Review
from pedlab.parts import Count, Part, Positive, Shaped

SAME_VIEW = 0.25
"""A likeness. A fixed camera's frames have 0.7 or more, and those of other cameras under 0.1."""

_COLUMNS, _ROWS = 48, 36
_SAMPLES = 4  # of pixels, across and down each cell of a sketch


@dataclass(frozen=True, eq=False)
class Camera(Part):
    """What holds only in one camera's frames. Lengths are in the pixels of its `size`."""

    size: tuple[Count, Count]
    """Width and height."""
    view: Annotated[np.ndarray, Shaped(np.float32, (_ROWS, _COLUMNS))] | None = None
    """The mean `sketch` of its frames, unless it moves."""
    perspective: Perspective | None = None
    min_height: Positive | None = None
    elsewhere: Calibrator | None = None
    """The detector's calibrator for other frames, in which it does without its refinements."""
    scale_step: Count = 1
    """At 2, the scan leaves out every other scale."""
    review: Review | None = None
    """A quicker one, in place of the detector's."""

    def recognises(self, image: np.ndarray) -> bool:
        """A fixed camera is known by its view, at any size, and a moving one by its size."""
        if self.view is None:
            return image.shape[1::-1] == self.size
        return bool(likeness(sketch(image), self.view) >= SAME_VIEW)

    def warn_of(self, stranger: np.ndarray) -> None:
        """Log the first frame of each size that it does not recognise."""
        size = stranger.shape[1], stranger.shape[0]
        if self._strangers.setdefault(size, first := object()) is first:  # one thread wins
            logging.getLogger(__name__).warning(
                "pedlab: a %dx%d frame does not look like those of the %dx%d camera that this "
                "model was trained for. Such frames get the model as it was before, and any "
                "threshold may not hold in them.",
                *size,
                *self.size,
            )

    @cached_property
    def _strangers(self) -> dict[tuple[int, int], object]:
        return {}


def sketch(image: np.ndarray) -> np.ndarray:
    """The coarse edges of an RGB image, which hardly depend on its size or its exposure."""
    sampled = _SAMPLES * _COLUMNS, _SAMPLES * _ROWS
    grey = cv2.cvtColor(
        cv2.resize(image, sampled, interpolation=cv2.INTER_NEAREST), cv2.COLOR_RGB2GRAY
    )
    cells = cv2.resize(grey, (_COLUMNS, _ROWS), interpolation=cv2.INTER_AREA)
    edges = cv2.Laplacian(cells, cv2.CV_32F)
    return np.tanh(edges / (np.abs(edges).mean() + 1e-6))


def likeness(sketches: np.ndarray, view: np.ndarray) -> np.ndarray:
    """The cosine between a view and one sketch, or each of a stack of them."""
    lengths = np.sqrt(np.square(sketches).sum(axis=(-2, -1)) * np.square(view).sum())
    return (sketches * view).sum(axis=(-2, -1)) / (lengths + 1e-6)
