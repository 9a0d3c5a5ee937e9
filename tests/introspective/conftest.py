import numpy as np
import pytest


@pytest.fixture
def blobs():
    """Bytes from two overlapping classes with a curved boundary; then more, unlabelled."""
    rng = np.random.default_rng(0)
    points = rng.normal(size=(160, 3))
    y = points[:, 0] + points[:, 1] ** 2 + rng.normal(0, 0.5, 160) > 1
    X = (100 + 12 * points).round().astype(np.uint8)
    return X[:120], y[:120], X[120:]
