"""Seeded random numbers."""

import zlib

import numpy as np


def stream(seed: int, purpose: str) -> np.random.Generator:
    """A random stream of its own for each seed and purpose."""
    return np.random.default_rng([seed, zlib.crc32(purpose.encode())])
