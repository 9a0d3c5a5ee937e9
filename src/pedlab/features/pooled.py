"""A box's descriptor, too rich to compute everywhere: forty-one channels, pooled at three sizes.

Boxes go through side by side, one in each lane of a vector, which is also how trees read them.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from pedlab.core.boxes import to_centres
from pedlab.features.cell_sums import (
    CELL,
    CHANNELS,
    COLOUR,
    CONTRAST,
    FULL,
    MAGNITUDE,
    RIDGE,
    SIGNED,
    mirrored_channels,
    sum_cells,
)
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import PersonHeight, Side
from pedlab.native.aligned import aligned_empty
from pedlab.native.fixed_point import TILE, transpose_tile
from pedlab.native.jit import kernel
from pedlab.native.shorts import SHORTS, load, ratio, root, store
from pedlab.parts import Part, Range

_SIZES = 3  # of cells: 4, 8 and 16 pixels
_FAINT = 30  # added to the contrast that normalises: half a grey level a pixel
_USUAL = FULL // 2  # what a channel becomes where it equals the contrast round it


@dataclass(frozen=True)
class PooledChannels(Part):
    """Describes boxes, each cut from the image at its own scale.

    The fields are the size of the patch, and that of the box at its centre, in pixels.

    >>> from pedlab.features import Acf
    >>> pyramid = Pyramid(np.zeros((120, 160, 3), np.uint8), Acf())
    >>> PooledChannels().describe(pyramid, np.array([[60.0, 10, 41, 100]])).shape
    (1, 12704)
    """

    height: Annotated[Side, Range(a_multiple_of=SHORTS)] = 128
    width: Annotated[Side, Range(a_multiple_of=16)] = 64
    person_height: PersonHeight = 96

    @cached_property
    def layout(self) -> np.ndarray:
        """(4, length): each feature's channel, size of cell (0, 1 or 2), column and row."""
        maps = [(c, size) for c in range(CHANNELS) for size in (1, 2)]
        maps += [(c, 0) for c in range(SIGNED) if c != CONTRAST]
        columns, rows = self.width // CELL, self.height // CELL
        grids = [np.indices((1, 1, columns >> size, rows >> size)) for _, size in maps]
        for grid, (channel, size) in zip(grids, maps, strict=True):
            grid[0], grid[1] = channel, size
        return np.hstack([grid.reshape(4, -1) for grid in grids])

    @property
    def length(self) -> int:
        return self.layout.shape[1]

    @property
    def outline(self) -> int:
        """This many features come first, and hold the coarse colours and edges."""
        return int(np.argmax(self.layout[0] == RIDGE))

    @property
    def depths(self) -> np.ndarray:
        """How far down the patch each feature looks, 0..1."""
        _, size, _, row = self.layout
        return (row + 0.5) * (CELL << size) / self.height

    @cached_property
    def mirror(self) -> np.ndarray:
        """For each feature, the one that holds the same in a mirror, but for rounding."""
        channel, size, column, row = self.layout
        columns, rows = self.width // CELL >> size, self.height // CELL >> size
        return (
            self._starts[mirrored_channels()[channel], size] + (columns - 1 - column) * rows + row
        )

    def describe(self, pyramid: Pyramid, boxes: np.ndarray, mirrored: bool = False) -> np.ndarray:
        """(n, length) uint8, for (n, 4) boxes. Only their centres and heights matter."""
        columns = self.columns(pyramid, boxes)[:, : len(boxes)]
        return (columns[self.mirror] if mirrored else columns).T

    def columns(self, pyramid: Pyramid, boxes: np.ndarray) -> np.ndarray:
        """(length, n or more) uint8: a column for each box, and then junk to fill a vector."""
        across, down = self.width // CELL, self.height // CELL
        cells = aligned_empty((-(-len(boxes) // TILE) * TILE, across, CHANNELS, down), np.int16)
        places = to_centres(boxes)
        places[:, 2] = boxes[:, 3] / self.person_height
        halvings = np.log2(np.maximum(places[:, 2], 1)).astype(int)
        places /= 2.0 ** halvings[:, None]
        sum_cells(pyramid.rows, halvings, places, cells)
        width = -(-len(cells) // SHORTS) * SHORTS
        columns = aligned_empty((self.length, width), np.uint8)
        scratch = aligned_empty((3, across, down, SHORTS), np.int16)
        _pool(cells, self._starts, columns, *scratch)
        return columns

    @cached_property
    def _starts(self) -> np.ndarray:
        """Each channel's first feature at each size of cell, or -1."""
        channel, size, column, row = self.layout
        (firsts,) = np.nonzero(column + row == 0)
        starts = np.full((CHANNELS, _SIZES), -1)
        starts[channel[firsts], size[firsts]] = firsts
        return starts


@kernel
def _pool(
    cells: np.ndarray,
    starts: np.ndarray,
    out: np.ndarray,
    plane: np.ndarray,
    spare: np.ndarray,
    contrast: np.ndarray,
) -> None:
    for first in range(0, len(cells), SHORTS):
        for c in range(CHANNELS):
            columns, rows, _ = plane.shape
            _side_by_side(cells, first, c, plane)
            if c >= MAGNITUDE:
                for i in range(0, plane.size, SHORTS):
                    store(plane, i, ratio(load(plane, i), load(contrast, i) + _FAINT, _USUAL, FULL))
            for size in range(_SIZES):
                if size != 1:
                    _smooth(plane, spare, columns, rows)
                if size > 0:
                    columns, rows = columns // 2, rows // 2
                    _halve(plane, columns, rows)
                elif c == CONTRAST:
                    for i in range(0, plane.size, SHORTS):
                        store(contrast, i, load(plane, i))
                for i in range(columns * rows if starts[c, size] >= 0 else 0):
                    value = load(plane, i * SHORTS)
                    level = value >> 6 if c < COLOUR + 3 else root(value, 4)
                    store(out, (starts[c, size] + i) * out.shape[1] + first, level)


@kernel
def _side_by_side(cells: np.ndarray, first: int, channel: int, plane: np.ndarray) -> None:
    """One channel of the boxes from `first` on, with each box in a lane."""
    (columns, rows, _), step = plane.shape, cells.size // len(cells)
    for lane in range(0, min(len(cells) - first, SHORTS), TILE):
        for x in range(columns):
            start = (first + lane) * step + (x * CHANNELS + channel) * rows
            for y in range(0, rows, TILE):
                transpose_tile(
                    cells, start + y, step, plane, (x * rows + y) * SHORTS + lane, SHORTS
                )


@kernel
def _smooth(plane: np.ndarray, spare: np.ndarray, columns: int, rows: int) -> None:
    """By [1 2 1] / 4, across and down."""
    for x in range(columns):
        left, right = max(x - 1, 0) * rows, min(x + 1, columns - 1) * rows
        for y in range(rows):
            beside = load(plane, (left + y) * SHORTS) + load(plane, (right + y) * SHORTS) >> 1
            store(
                spare,
                (x * rows + y) * SHORTS,
                beside + load(plane, (x * rows + y) * SHORTS) + 1 >> 1,
            )
    for x in range(columns):
        above = here = load(spare, x * rows * SHORTS)
        for y in range(rows):
            below = load(spare, (x * rows + min(y + 1, rows - 1)) * SHORTS)
            store(plane, (x * rows + y) * SHORTS, (above + below >> 1) + here + 1 >> 1)
            above, here = here, below


@kernel
def _halve(plane: np.ndarray, columns: int, rows: int) -> None:
    """In place, to this size."""
    for x in range(columns):
        for y in range(rows):
            i, right = (4 * x * rows + 2 * y) * SHORTS, 2 * rows * SHORTS
            upper = load(plane, i) + load(plane, i + right) >> 1
            lower = load(plane, i + SHORTS) + load(plane, i + right + SHORTS) >> 1
            store(plane, (x * rows + y) * SHORTS, upper + lower + 1 >> 1)
