import numpy as np
import pytest


@pytest.fixture(scope="session")
def noisy():
    """Training and held-out windows whose classes overlap along a curved boundary."""
    rng = np.random.default_rng(0)
    X = rng.integers(256, size=(6000, 21), dtype=np.uint8)
    z = X / 128 - 1
    y = z[:, 0] + z[:, 1] * z[:, 2] + z[:, 20] ** 2 + rng.normal(0, 0.2, len(X)) > 0.35
    return X[:2000], y[:2000], X[2000:], y[2000:]
