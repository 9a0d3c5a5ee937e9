"""Buffers that start on a cache line: a vector that straddles two is slow to move."""

import numpy as np

from pedlab.native.jit import kernel

_LINE = 64


@kernel
def aligned_zeros(size: int, dtype: type) -> np.ndarray:
    """A flat array, for use in a kernel or outside one."""
    block: np.ndarray = np.zeros(size + _LINE, dtype)
    skipped = -np.int64(block.ctypes.data) % _LINE // block.itemsize
    return block[skipped : skipped + size]
