"""Colours, oriented edges and ridges of the patches round boxes, summed over 4x4 cells.

All is whole numbers, so every CPU gives the same sums. A patch lies column by column, and its top
and bottom rows take the far ends of the neighbouring columns for their neighbours.
"""

from collections.abc import Callable

import numpy as np
from numpy import int16

from pedlab.features.patches import WHITE, cut
from pedlab.features.window import STRIDE as CELL
from pedlab.native.aligned import aligned_empty
from pedlab.native.jit import kernel
from pedlab.native.shorts import (
    SHORTS,
    greatest,
    if_greater,
    least,
    load,
    pair_sums,
    scaled,
    size_of,
    store,
    zeros,
)

BINS = 6
"""Orientations in a half turn."""
REACHES = 1, 2
"""Pixels from a ridge to the ground on either side."""

# The first of each kind of channel.
COLOUR = 0  # brightness, red against green, and blue against both
CONTRAST = 3  # the gradient's size
UNLIKE = 4  # how far the colour is from that of the mirrored column, and of the central ones
MAGNITUDE = 6  # the gradient's size again; from here on, channels are to be normalised
UNSIGNED = 7
SIGNED = UNSIGNED + BINS
RIDGE = SIGNED + 2 * BINS  # for each reach and each of four directions, bright and then dark
CHANNELS = RIDGE + 8 * len(REACHES)

FULL = CELL * CELL * WHITE
"""No sum is greater."""
_ANGLES = np.arange(-1, BINS + 1) * np.pi / BINS
_COSINES, _SINES = (np.round(32767 * turn(_ANGLES)).astype(int16) for turn in (np.cos, np.sin))
_BORDER = max(REACHES) + 1  # columns beside the grey patch


def sum_cells(
    octave: Callable[[int], np.ndarray], halvings: np.ndarray, places: np.ndarray, out: np.ndarray
) -> None:
    """Fill (boxes, columns, channels, rows) int16, from each box's place in its halving.

    See `cut` for the images that `octave` gives, and for the places.
    """
    width, height = CELL * out.shape[1], CELL * out.shape[3]
    pitch = 6 * width + 2 * SHORTS
    patch = _scratch(3 * width * height, int16).reshape(3, width, height)
    blended, turned = _scratch(2 * height * pitch, np.uint8).reshape(2, height, pitch)
    planes = _scratch(3 * (width + 2 * _BORDER) * height, int16).reshape(3, -1, height)
    # Whole planes of channels would lie a page apart, and crowd each other out of the cache.
    sums = _scratch(CHANNELS * width // CELL * height, int16).reshape(-1, CHANNELS, height)
    for count in set(halvings.tolist()):
        (chosen,) = np.nonzero(halvings == count)
        _sum_cells(octave(count), places, out, chosen, patch, blended, turned, planes, sums)


def _scratch(size: int, kind: type) -> np.ndarray:
    """It starts on a cache line, and has zeros to read before and after it."""
    block = aligned_empty((size + 4 * SHORTS,), kind)
    block.fill(0)
    return block[2 * SHORTS :][:size]


@kernel
def _sum_cells(
    image: np.ndarray,
    places: np.ndarray,
    out: np.ndarray,
    chosen: np.ndarray,
    patch: np.ndarray,
    blended: np.ndarray,
    turned: np.ndarray,
    planes: np.ndarray,
    sums: np.ndarray,
) -> None:
    for box in chosen:
        cut(image, places[box], patch, blended, turned)
        _derive(patch, planes)
        _sum_colours(patch, sums)
        _sum_edges(planes, sums)
        for i in range(0, sums.size, CELL * SHORTS):
            upper = pair_sums(load(sums, i), load(sums, i + SHORTS))
            lower = pair_sums(load(sums, i + 2 * SHORTS), load(sums, i + 3 * SHORTS))
            store(out, (box * sums.size + i) // CELL, pair_sums(upper, lower))


@kernel
def _derive(patch: np.ndarray, planes: np.ndarray) -> None:
    """The gradient of whichever colour changes most, across and down, and the grey level."""
    (_, width, height), plane = patch.shape, planes.size // 3
    area = width * height
    for column in range(planes.shape[1]):
        x = min(max(column - _BORDER, 0), width - 1)
        left, right = (max(x - 1, 0) - x) * height, (min(x + 1, width - 1) - x) * height
        for y in range(0, height, SHORTS):
            dx = dy = strongest = zeros()
            grey = load(patch, area + x * height + y)
            for c in range(3):
                i = c * area + x * height + y
                across = load(patch, i + right) - load(patch, i + left)
                down = load(patch, i + 1) - load(patch, i - 1)
                change = size_of(across) + size_of(down)
                dx = if_greater(change, strongest, across, dx)
                dy = if_greater(change, strongest, down, dy)
                strongest, grey = greatest(strongest, change), grey + load(patch, i)
            store(planes, column * height + y, dx * 2)
            store(planes, plane + column * height + y, dy * 2)
            store(planes, 2 * plane + column * height + y, grey >> 2)


@kernel
def _sum_colours(patch: np.ndarray, sums: np.ndarray) -> None:
    """Sums across each cell; those down it come last."""
    columns, _, height = sums.shape
    area, column, most = patch.size // 3, CHANNELS * height, CELL * WHITE
    for y in range(0, height, SHORTS):
        for x in range(columns):
            red = green = blue = zeros()
            for step in range(CELL):
                i = (CELL * x + step) * height + y
                red, green = red + load(patch, i), green + load(patch, area + i)
                blue = blue + load(patch, 2 * area + i)
            redness, blueness = (red - green) * 2 + most // 2, blue * 2 - red - green + most // 2
            store(sums, x * column + y, red + green * 2 + blue >> 2)
            store(sums, x * column + height + y, least(greatest(redness, 0), most))
            store(sums, x * column + 2 * height + y, least(greatest(blueness, 0), most))
        for x in range(columns):
            mirror = centre = zeros()
            for c in range(3):
                i = c * height + y
                here, middle = load(sums, i + x * column), i + columns // 2 * column
                mirror += size_of(here - load(sums, i + (columns - 1 - x) * column))
                centre += size_of(here - (load(sums, middle - column) + load(sums, middle) >> 1))
            store(sums, x * column + UNLIKE * height + y, least(mirror, most))
            store(sums, x * column + (UNLIKE + 1) * height + y, least(centre, most))


@kernel
def _sum_edges(planes: np.ndarray, sums: np.ndarray) -> None:
    """A gradient is the sum of two vectors along its nearest bins, and each bin gets its own."""
    columns, _, height = sums.shape
    dy, grey = planes.size // 3, 2 * planes.size // 3
    for x in range(columns):
        for y in range(0, height, SHORTS):
            first, at = (CELL * x + _BORDER) * height + y, x * CHANNELS * height + y
            magnitude = zeros()
            for k in range(BINS):
                along = against = zeros()
                for step in range(CELL):
                    i = first + step * height
                    across, down = load(planes, i), load(planes, dy + i)
                    past = scaled(down, _COSINES[k]) - scaled(across, _SINES[k])
                    short = scaled(across, _SINES[k + 2]) - scaled(down, _COSINES[k + 2])
                    along += greatest(least(past, short), 0)
                    against -= least(greatest(past, short), 0)
                store(sums, (SIGNED + k) * height + at, along)
                store(sums, (SIGNED + BINS + k) * height + at, against)
                magnitude += store(sums, (UNSIGNED + k) * height + at, along + against)
            store(sums, CONTRAST * height + at, magnitude)
            store(sums, MAGNITUDE * height + at, magnitude)
            for k in range(4 * len(REACHES)):
                aside = REACHES[k // 4] * (height, height + 1, 1, 1 - height)[k % 4]
                bright = dark = zeros()
                for step in range(CELL):
                    i = grey + first + step * height
                    one, other = load(planes, i - aside), load(planes, i + aside)
                    bright += greatest(load(planes, i) - greatest(one, other), 0)
                    dark += greatest(least(one, other) - load(planes, i), 0)
                store(sums, (RIDGE + 2 * k) * height + at, bright)
                store(sums, (RIDGE + 2 * k + 1) * height + at, dark)


def mirrored_channels() -> np.ndarray:
    """For each channel, the one that holds the same in a mirror."""
    ridges = np.arange(RIDGE, CHANNELS).reshape(len(REACHES), 4, 2)[:, [0, 3, 2, 1]]
    turned = BINS - np.arange(2 * BINS)
    return np.r_[
        :UNSIGNED, UNSIGNED + turned[:BINS] % BINS, SIGNED + turned % (2 * BINS), ridges.ravel()
    ]
