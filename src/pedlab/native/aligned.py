"""Buffers that start on a cache line: a vector that straddles two is slow to move."""

import math

import numpy as np

from pedlab.native.jit import kernel

_LINE = 64


def aligned_empty(shape: tuple[int, ...], dtype: type) -> np.ndarray:
    """For use outside a kernel."""
    block: np.ndarray = np.empty(math.prod(shape) + _LINE, dtype)
    return block[-block.ctypes.data % _LINE // block.itemsize :][: math.prod(shape)].reshape(shape)


@kernel
def aligned_zeros(size: int, dtype: type) -> np.ndarray:
    """A flat array, for use in a kernel or outside one."""
    block: np.ndarray = np.zeros(size + _LINE, dtype)
    skipped = -np.int64(block.ctypes.data) % _LINE // block.itemsize
    return block[skipped : skipped + size]
