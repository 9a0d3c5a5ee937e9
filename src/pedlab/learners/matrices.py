"""Byte matrices of windows, and how a model finds a window's features in memory."""

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.native.byte_lanes import SQUARE, transpose_square
from pedlab.native.jit import kernel

BAND = 256
"""Rows that stay in the cache while they are transposed."""


def check_matrix(X: np.ndarray) -> None:
    if X.ndim != 2 or X.dtype != np.uint8 or X.shape[1] == 0:
        raise PedlabError(f"features must be a uint8 matrix, not {X.dtype} of shape {X.shape}")


def check_labels(y: np.ndarray, rows: int) -> None:
    if y.shape != (rows,) or y.dtype != bool:
        raise PedlabError(f"labels must be {rows} booleans, not {y.dtype} of shape {y.shape}")
    if y.all() or not y.any():
        raise PedlabError(f"both classes are needed, but {y.sum()} of {rows} windows are positive")


def training_columns(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Check a training set and give its (features, windows) transpose."""
    check_matrix(X)
    check_labels(y, len(X))
    if X.flags.f_contiguous:
        return X.T
    columns = np.empty(X.shape[::-1], np.uint8)
    transpose_into(np.ascontiguousarray(X), columns, 0)
    return columns


@kernel
def transpose_into(rows: np.ndarray, columns: np.ndarray, first: int) -> None:
    """`columns[:, first : first + len(rows)] = rows.T`; NumPy's own is many times slower."""
    (count, width), stride = rows.shape, columns.shape[1]
    whole_rows, whole_width = count - count % SQUARE, width - width % SQUARE
    for band in range(0, whole_rows, BAND):
        for feature in range(0, whole_width, SQUARE):
            for row in range(band, min(band + BAND, whole_rows), SQUARE):
                target = feature * stride + first + row
                transpose_square(rows, row * width + feature, width, columns, target, stride)
    for row in range(count):
        for feature in range(whole_width if row < whole_rows else 0, width):
            columns[feature, first + row] = rows[row, feature]


def checked_addresses(
    buffer: np.ndarray, starts: np.ndarray, offsets: np.ndarray, features: np.ndarray, run: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """The starts, and the offsets of `features`, unsigned and sure to lie within the buffer."""
    if buffer.ndim != 1 or buffer.dtype != np.uint8:
        raise PedlabError(f"the buffer must be flat uint8, not {buffer.dtype} {buffer.shape}")
    if features.max() >= len(offsets):
        raise PedlabError(f"the model reads feature {features.max()}; windows have {len(offsets)}")
    used = offsets[features]
    if run < 0:
        raise PedlabError(f"a run cannot have {run} windows")
    if len(starts) and (
        min(starts.min(), used.min()) < 0 or int(starts.max()) + int(used.max()) + run > len(buffer)
    ):
        raise PedlabError("a window lies outside the buffer")
    return starts.astype(np.uint64), used.astype(np.uint64)
