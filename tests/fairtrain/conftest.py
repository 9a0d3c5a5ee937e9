import numpy as np
import pytest

from pedlab.training.fairtrain.samples import Samples, SampleSpace


@pytest.fixture(scope="session")
def problem():
    """Overlapping classes: a space, 400 balanced training samples, and 200 + 2,000 to validate."""
    rng = np.random.default_rng(0)
    y = np.concatenate([np.arange(400) % 2 == 0, np.arange(2200) < 200])
    X = np.clip(rng.normal(110 + 25 * y[:, None], 30, (len(y), 16)), 0, 255).astype(np.uint8)
    samples = Samples.originals(np.arange(len(y)), y)
    return SampleSpace(X, np.arange(16) % 4 < 2), samples[:400], samples[400:]
