"""Feature maps of one image at every scale, and descriptors of chosen boxes in it."""

import copy
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count, groupby, takewhile
from typing import Protocol, runtime_checkable

import cv2
import numpy as np

from pedlab.core.boxes import ASPECT
from pedlab.core.errors import PedlabError
from pedlab.features.window import STRIDE, Features, Window, flat_offsets
from pedlab.native.jit import kernel
from pedlab.native.shorts import SHORTS

SCALES_PER_OCTAVE = 8
MAX_ENLARGEMENT = 4
MAX_ENLARGED_PIXELS = 64_000_000
_NARROWEST = 36  # pixels; the kernels' filters need a few cells to work on

# Freeing one large block makes glibc keep such memory from then on. Otherwise it hands each level's
# buffers back to the system, and faulting them in again takes a third of the time.
np.empty(31 << 20, np.uint8)

Bands = Callable[[float], tuple[float, float]]
"""From a height to the top and the bottom of the image's rows that hold people so tall."""


@runtime_checkable
class SharesCells(Protocol):
    """Features whose cells serve several scales, each of which may need fewer rows than all."""

    def crop(self, cells: np.ndarray, first: int, end: int) -> np.ndarray:
        """The cells of these rows of them."""


@dataclass(frozen=True)
class Level:
    """One scale. A window is known by its start: the flat index of its corner in `maps`."""

    scale: float
    maps: np.ndarray
    window: Window
    corner: tuple[float, float] = (0.0, 0.0)
    """The image's x and y at which the maps start, apart from their padding."""

    @property
    def grid(self) -> tuple[int, int]:
        """How many windows fit down and across."""
        _, rows, columns = self.maps.shape
        return rows - self.window.height // STRIDE + 1, columns - self.window.width // STRIDE + 1

    def starts(self, chosen: np.ndarray) -> np.ndarray:
        """The starts of the windows that are true in a mask of the grid."""
        rows, columns = np.nonzero(chosen)
        return rows * self.maps.shape[2] + columns

    def boxes(self, starts: np.ndarray) -> np.ndarray:
        """The person's box in each window, in the pixels of the original image."""
        window = self.window
        width, height = ASPECT * window.person_height, window.person_height
        inset = (window.width - width) / 2, (window.height - height) / 2
        boxes, row = np.empty((len(starts), 4)), self.maps.shape[2]
        boxes[:, 2:] = width / self.scale, height / self.scale
        _place(starts, row, window.padding, inset, float(self.scale), self.corner, boxes)
        return boxes


@kernel
def _place(
    starts: np.ndarray,
    row_length: int,
    padding: tuple[int, int],
    inset: tuple[float, float],
    scale: float,
    corner: tuple[float, float],
    boxes: np.ndarray,
) -> None:
    for i in range(len(starts)):
        row, column = divmod(starts[i], row_length)
        boxes[i, 0] = ((column - padding[1]) * STRIDE + inset[0]) / scale + corner[0]
        boxes[i, 1] = ((row - padding[0]) * STRIDE + inset[1]) / scale + corner[1]


class Pyramid:
    """The features of one (height, width, 3) uint8 RGB image, at eight scales an octave.

    `min_height` is that of the smallest people to look for, in pixels; by default, the window's.
    With `bands`, a level has only the rows that its people may be in, and no others are computed.
    A `step` of 2 leaves out every other scale, beginning with the first and dearest.

    >>> from pedlab.features import Acf
    >>> pyramid = Pyramid(np.zeros((120, 160, 3), np.uint8), Acf())
    >>> [round(level.scale, 2) for level in pyramid.levels()]
    [1.0, 0.92, 0.84]
    >>> pyramid.describe(np.array([[60.0, 10, 41, 100]])).shape
    (1, 5120)
    """

    def __init__(
        self,
        image: np.ndarray,
        features: Features,
        min_height: float | None = None,
        bands: Bands | None = None,
        step: int = 1,
    ) -> None:
        self.features, self._bands, self._step = features, bands, step
        self.size = height, width = image.shape[:2]
        self._first_step = first_step(features.window, min_height)
        enlargement = _scale(self._first_step)
        self.min_height = features.window.person_height / enlargement
        """Of the people in its finest level, in the image's pixels."""
        if enlargement > 1 and height * width * enlargement**2 > MAX_ENLARGED_PIXELS:
            raise PedlabError(
                f"a minimum height of {min_height:g} would enlarge {width}x{height} past the limit "
                f"of {MAX_ENLARGED_PIXELS // 10**6} megapixels"
            )
        self._octaves = [np.ascontiguousarray(image)]

    def with_features(self, features: Features) -> "Pyramid":
        """For describing boxes in another way. The two share their halvings of the image."""
        other = copy.copy(self)
        other.features = features
        return other

    def levels(self) -> Iterator[Level]:
        """From the largest down, for as long as a person fits. Each level is made on demand."""
        features, window = self.features, self.features.window
        (height, width), padding = self.size, window.padding
        lowest = window.person_height - window.overhang
        # Both borders count, and for more in a level that is enlarged from its cells.
        narrowest = max(ASPECT * window.person_height, _NARROWEST) - 3 * window.overhang
        smallest = max(lowest / max(height, 1), narrowest / max(width, 1))
        scales = map(_scale, count(self._first_step + self._step // 2, self._step))
        fitting = takewhile(lambda scale: scale >= smallest, scales)
        cropper = features if self._bands and isinstance(features, SharesCells) else None
        for computed, nearby in groupby(fitting, features.computed_scale):
            spans = {scale: rows for scale in nearby if (rows := self._rows(scale, computed))}
            if not spans:
                continue
            image = _bordered(_resize(*self._nearest_octave(computed)), window.overhang)
            first, end = min(r.start for r in spans.values()), max(r.stop for r in spans.values())
            shared = self._cells(image[first * STRIDE : end * STRIDE])
            for scale, rows in spans.items():
                cells, start = shared, first
                if cropper:
                    start = rows.start
                    cells = cropper.crop(shared, start - first, rows.stop - first)
                maps = features.maps(cells, scale / computed, padding)
                corner = -window.overhang / computed, (start * STRIDE - window.overhang) / computed
                level = Level(scale, maps, window, corner)
                if min(level.grid) > 0:
                    yield level

    def _rows(self, scale: float, computed: float) -> range:
        """The rows of cells, at the scale `computed`, that the level at `scale` needs, if any."""
        margin = self.features.window.overhang / computed
        top, bottom = 0.0, self.size[0] + 2 * margin
        if self._bands:
            person = self.features.window.person_height / scale
            above, below = self._bands(person)
            top, bottom = max(top, above + margin), min(bottom, below + margin)
            if bottom - top < person:
                return range(0)
        return range(int(top * computed / STRIDE), math.ceil(bottom * computed / STRIDE))

    def describe(self, boxes: np.ndarray) -> np.ndarray:
        """(n, features) uint8: the window round each of (n, 4) boxes, at the box's own scale."""
        features = self.features
        descriptors = np.empty((len(boxes), features.layout.shape[1]), np.uint8)
        margin = features.context // STRIDE
        for descriptor, box in zip(descriptors, boxes, strict=True):
            maps = features.maps(self._cells(self.patch(box)), 1.0, (0, 0))
            corner = margin * maps.shape[2] + margin
            descriptor[:] = maps.ravel()[corner + flat_offsets(features, maps)]
        return descriptors

    def _cells(self, image: np.ndarray) -> np.ndarray:
        return self.features.cells(_read_only(image))

    def patch(self, box: np.ndarray) -> np.ndarray:
        """The pixels of the window round a box and of its context. Borders are replicated."""
        window, context = self.features.window, self.features.context
        size = window.width + 2 * context, window.height + 2 * context
        x, y, width, height = box.tolist()
        scale = window.person_height / height
        octave, remaining = self._nearest_octave(scale)
        columns, left, right = _span(
            (x + width / 2) * scale / remaining, size[0] / remaining, octave.shape[1]
        )
        rows, top, bottom = _span(
            (y + height / 2) * scale / remaining, size[1] / remaining, octave.shape[0]
        )
        patch = cv2.copyMakeBorder(
            octave[rows, columns], top, bottom, left, right, cv2.BORDER_REPLICATE
        )
        return cv2.resize(patch, size, interpolation=cv2.INTER_LINEAR)

    def rows(self, halvings: int) -> np.ndarray:
        """The image, halved so many times, with each row flat and at least a vector long."""
        image = self._nearest_octave(0.5**halvings)[0]
        if (lacking := -(-SHORTS // 3) - image.shape[1]) > 0:
            image = cv2.copyMakeBorder(image, 0, 0, 0, lacking, cv2.BORDER_REPLICATE)
        return _read_only(image.reshape(len(image), -1))

    def _nearest_octave(self, scale: float) -> tuple[np.ndarray, float]:
        """The smallest halving of the image that is at least `scale`, and the scaling left over."""
        halvings = max(0, math.floor(1e-9 - math.log2(scale)))
        while len(self._octaves) <= halvings:
            last = self._octaves[-1]
            height, width = (max(1, side // 2) for side in last.shape[:2])
            even = last[: 2 * height, : 2 * width]
            self._octaves.append(cv2.resize(even, (width, height), interpolation=cv2.INTER_AREA))
        return self._octaves[halvings], scale * 2**halvings


def first_step(window: Window, min_height: float | None) -> int:
    """The last step down in scale whose people are no taller than `min_height`."""
    if min_height is None:
        return 0
    least = window.person_height / MAX_ENLARGEMENT
    if not least <= min_height < math.inf:
        raise PedlabError(
            f"this model needs a finite minimum height of {least:g} pixels or more, "
            f"not {min_height:g}"
        )
    return math.floor(SCALES_PER_OCTAVE * math.log2(min_height / window.person_height) + 1e-9)


def _scale(step: int) -> float:
    return 2 ** (-step / SCALES_PER_OCTAVE)


def _span(centre: float, length: float, limit: int) -> tuple[slice, int, int]:
    """The pixels of a stretch that lie in 0..limit, and how many it lacks before and after."""
    length = round(length)
    start = round(centre - length / 2)
    first = min(max(start, 0), limit - 1)
    end = min(max(start + length, first + 1), limit)
    before = min(max(first - start, 0), length - 1)
    return slice(first, end), before, length - before - (end - first)


def _read_only(image: np.ndarray) -> np.ndarray:
    """Or Numba compiles once for each kind of array."""
    pixels = image.view()
    pixels.flags.writeable = False
    return pixels


def _bordered(image: np.ndarray, width: int) -> np.ndarray:
    if not width:
        return image
    return cv2.copyMakeBorder(image, width, width, width, width, cv2.BORDER_REPLICATE)


def _resize(image: np.ndarray, scale: float) -> np.ndarray:
    if scale == 1:
        return image
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=cv2.INTER_LINEAR)
