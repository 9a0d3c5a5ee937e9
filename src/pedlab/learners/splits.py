"""The histogram split search under every tree learner.

A row carries a gradient g and a weight h, packed as g * 2**32 + h so that one integer addition
sums both, exactly. For classification g is +h or -h by class, and least squares is then Gini.
"""

from typing import Literal, SupportsInt

import numpy as np
from numpy import float32, int32, int64, uint8, uint64

from pedlab.native.byte_lanes import prefetch
from pedlab.native.jit import kernel

TOTAL_WEIGHT = 2**29
"""What a tree's weights should add up to. It leaves room for rounding within 31 bits."""
NO_SPLIT = 255
"""The threshold that sends every byte left."""
_LANES = 8  # features a pass over the rows

Bins = Literal[2, 4, 8, 16, 32, 64, 128, 256]


def bin_shift(bins: Bins) -> int:
    """How many low bits of a byte to drop to leave `bins` bins."""
    return 9 - int(bins).bit_length()


@kernel
def pack(gradient: SupportsInt, weight: SupportsInt) -> int64:
    return (int64(gradient) << 32) + int64(weight)


@kernel
def unpack(packed: int64) -> tuple[int32, int32]:
    return int32(packed >> 32), int32(packed)


@kernel
def new_histogram(shift: int) -> np.ndarray:
    return np.empty((256 >> shift) * _LANES, np.int64)


@kernel
def draw_features(order: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Shuffle a fresh subset to the front of `order`."""
    for place in range(count):
        other = place + int(rng.random() * (len(order) - place))
        order[place], order[other] = order[other], order[place]
    return order[:count]


@kernel
def split_node(
    columns: np.ndarray,
    rows: np.ndarray,
    packed: np.ndarray,
    candidates: np.ndarray,
    histogram: np.ndarray,
    shift: int,
    least_squares: bool,
) -> tuple[int, int, int]:
    """Find the best split, by least squares or else by error, and move its left rows to the front.

    `packed[i]` belongs to `rows[i]`. Returns the feature, the threshold and the rows on the left.
    """
    best_gain, feature, last_left_bin = 0, 0, 0
    for first in range(0, len(candidates), _LANES):
        _fill(columns, rows, packed, candidates, first, histogram, shift)
        gain, cell = _best_cell(histogram, least_squares)
        if gain > best_gain:
            best_gain, last_left_bin = gain, cell // _LANES
            feature = candidates[min(first + cell % _LANES, len(candidates) - 1)]
    if best_gain == 0:
        return 0, NO_SPLIT, len(rows)
    threshold, left = _partition(columns[feature], rows, packed, (last_left_bin + 1) << shift)
    return feature, threshold, left


@kernel
def _fill(
    columns: np.ndarray,
    rows: np.ndarray,
    packed: np.ndarray,
    candidates: np.ndarray,
    first: int,
    histogram: np.ndarray,
    shift: int,
) -> None:
    """Cumulative histograms of `_LANES` features, interleaved so that their scan is one loop."""
    last = len(candidates) - 1
    lanes = (
        uint64(candidates[first]),
        uint64(candidates[min(first + 1, last)]),
        uint64(candidates[min(first + 2, last)]),
        uint64(candidates[min(first + 3, last)]),
        uint64(candidates[min(first + 4, last)]),
        uint64(candidates[min(first + 5, last)]),
        uint64(candidates[min(first + 6, last)]),
        uint64(candidates[min(first + 7, last)]),
    )
    for cell in range(len(histogram)):
        histogram[cell] = 0
    for i in range(len(rows)):
        row, amount = rows[i], packed[i]
        soon = candidates[uint64(min(first + _LANES + (i & _LANES - 1), last))]
        prefetch(columns, uint64(soon * columns.shape[1]) + row)  # for the next pass
        for lane in range(_LANES):
            level = uint64(columns[lanes[lane], row]) >> uint64(shift)
            histogram[level * uint64(_LANES) + uint64(lane)] += amount
    for cell in range(len(histogram) - _LANES):
        histogram[cell + _LANES] += histogram[cell]


@kernel
def _best_cell(histogram: np.ndarray, least_squares: bool) -> tuple[int, int]:
    total = histogram[-1]
    best = int64(0)
    for cell in range(len(histogram)):
        left_g, left_h = unpack(histogram[cell])
        right_g, right_h = unpack(total - histogram[cell])
        left, right = float32(left_g), float32(right_g)
        if least_squares:
            left_w, right_w = float32(left_h), float32(right_h)
            gain = (left * left * right_w + right * right * left_w) / (left_w * right_w)
        else:
            gain = abs(left - right)
        parts_rows = (left_h > 0) & (right_h > 0)
        # An integer maximum vectorises, which a float one with its position does not.
        rank = int32(gain * float32(0.5) + float32(1) if parts_rows else float32(0))
        best = max(best, (int64(rank) << 16) | cell)
    return int(best >> 16), int(best & 0xFFFF)


@kernel
def _partition(
    column: np.ndarray, rows: np.ndarray, packed: np.ndarray, first_right: int
) -> tuple[int, int]:
    """Returns the threshold midway across the gap between the sides, and the rows on the left."""
    left = 0
    gap_below = gap_above = uint8(255)
    for i in range(len(rows)):
        row, amount = rows[i], packed[i]
        place = uint64(left)
        rows[i], packed[i] = rows[place], packed[place]
        rows[place], packed[place] = row, amount
        value = column[row]
        left += value < first_right
        # Bytes wrap around, so each distance is least on its own side, without a branch.
        gap_below = min(gap_below, uint8(first_right - 1 - value))
        gap_above = min(gap_above, uint8(value - first_right))
    return int(first_right - 1 + (int64(gap_above) - int64(gap_below)) // 2), left
