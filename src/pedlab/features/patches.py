"""Cutting the pixels round boxes out of an image, all to one size.

Blending whole rows vectorises and blending along a row does not, so a patch is transposed between
the two passes, and stays that way.
"""

import numpy as np

from pedlab.native.byte_lanes import SQUARE, transpose_square
from pedlab.native.jit import kernel
from pedlab.native.shorts import SHORTS, load, store

WHITE = 1020
"""A patch keeps two bits below a grey level."""
_ONE = 128  # of a weight


@kernel
def cut(
    rows: np.ndarray, place: np.ndarray, patch: np.ndarray, blended: np.ndarray, turned: np.ndarray
) -> None:
    """Fill a (3, columns, rows) int16 patch by linear interpolation. Borders are replicated.

    `rows` is an RGB image with each row flat, and at least `SHORTS` bytes long. `place` has the
    x and y of the patch's centre in it, and the step between its pixels, which is at most 2. The
    last two arguments are scratch bytes, with a row for each of the patch's.
    """
    (_, width, height), (last_row, length) = patch.shape, (len(rows) - 1, rows.shape[1])
    last_column, pitch = length // 3 - 1, blended.shape[1]
    reach = place[2] * width / 2
    start = min(3 * _between(place[0] - reach, last_column)[0], length - SHORTS)
    end = 3 * _between(place[0] + reach, last_column)[1] + 3
    for y in range(height):
        above, below, weight = _between(place[1] + (y + 0.5 - height / 2) * place[2], last_row)
        for run in range(start, end, SHORTS):
            i = min(run, length - SHORTS)  # the last run overlaps, so as not to read past the end
            upper, lower = load(rows, above * length + i), load(rows, below * length + i)
            store(blended, y * pitch + i - start, upper + ((lower - upper) * weight + 64 >> 7))
    for x in range(0, end - start, SQUARE):
        for y in range(0, height, SQUARE):
            transpose_square(blended, y * pitch + x, pitch, turned, x * height + y, height)
    for x in range(width):
        left, right, weight = _between(place[0] + (x + 0.5 - width / 2) * place[2], last_column)
        for c in range(3):
            for y in range(0, height, SHORTS):
                before = load(turned, (3 * left + c - start) * height + y)
                after = load(turned, (3 * right + c - start) * height + y)
                level = before * (_ONE - weight) + after * weight >> 5
                store(patch, (c * width + x) * height + y, level)


@kernel
def _between(position: float, last: int) -> tuple[int, int, int]:
    """The two pixels whose centres lie round a position, and the weight of the second."""
    fixed = int(min(position - 0.5, last) * _ONE + 0.5) if position > 0.5 else 0
    return fixed // _ONE, min(fixed // _ONE + 1, last), fixed % _ONE
