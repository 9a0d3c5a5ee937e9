"""Cutting the pixels round boxes out of an image, all to one size.

Blending whole rows vectorises and blending along a row does not, so a patch is transposed between
the two passes, and stays that way.
"""

import numpy as np

from pedlab.native.byte_lanes import SQUARE, transpose_square
from pedlab.native.jit import kernel
from pedlab.native.shorts import SHORTS, Shorts, load, store

WHITE = 1020
"""A patch keeps two bits below a grey level."""
_ONE = 64  # of a weight


@kernel
def cut(
    rows: np.ndarray, place: np.ndarray, patch: np.ndarray, blended: np.ndarray, turned: np.ndarray
) -> None:
    """Fill a (3, columns, rows) int16 patch by linear interpolation. Borders are replicated.

    `rows` is an RGB image with each row flat, and at least `SHORTS` bytes long. `place` has the
    x and y of the patch's centre in it, and the step between its pixels, which is at most 2. The
    last two arguments are scratch bytes, with a row for each of the patch's.

    Each pixel is the mean of two samples, which move apart as the step grows over 1. Otherwise tall
    people would come out sharper than any in training, and score as background does.
    """
    (_, width, height), (last_row, length) = patch.shape, (len(rows) - 1, rows.shape[1])
    last_column, pitch = length // 3 - 1, blended.shape[1]
    apart = np.sqrt(max(place[2] ** 2 - 1, 0) / 5)
    reach = place[2] * width / 2
    start = min(3 * _between(place[0] - reach, last_column)[0], length - SHORTS)
    end = 3 * _between(place[0] + reach, last_column)[1] + 3
    for y in range(height):
        centre = place[1] + (y + 0.5 - height / 2) * place[2]
        upper, lower = _between(centre - apart, last_row), _between(centre + apart, last_row)
        for run in range(start, end, SHORTS):
            i = min(run, length - SHORTS)  # the last run overlaps, so as not to read past the end
            level = _sample(rows, i, length, upper) + _sample(rows, i, length, lower)
            store(blended, y * pitch + i - start, level + _ONE >> 7)
    for x in range(0, end - start, SQUARE):
        for y in range(0, height, SQUARE):
            transpose_square(blended, y * pitch + x, pitch, turned, x * height + y, height)
    for x in range(width):
        centre = place[0] + (x + 0.5 - width / 2) * place[2]
        left, right = _between(centre - apart, last_column), _between(centre + apart, last_column)
        for c in range(3):
            for y in range(0, height, SHORTS):
                i = (c - start) * height + y
                level = _sample(turned, i, 3 * height, left) + _sample(turned, i, 3 * height, right)
                store(patch, (c * width + x) * height + y, level >> 5)


@kernel
def _sample(lines: np.ndarray, first: int, step: int, between: tuple[int, int, int]) -> Shorts:
    """A blend of two lines, times `_ONE`."""
    one, other, weight = between
    before, after = load(lines, first + one * step), load(lines, first + other * step)
    return before * (_ONE - weight) + after * weight


@kernel
def _between(position: float, last: int) -> tuple[int, int, int]:
    """The two pixels whose centres lie round a position, and the weight of the second."""
    fixed = int(min(position - 0.5, last) * _ONE + 0.5) if position > 0.5 else 0
    return fixed // _ONE, min(fixed // _ONE + 1, last), fixed % _ONE
