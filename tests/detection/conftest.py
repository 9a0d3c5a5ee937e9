import numpy as np
import pytest

from pedlab.learners.boosted_trees import BoostedTrees


@pytest.fixture
def random_trees():
    def make(count, depth, features, seed=0):
        rng = np.random.default_rng(seed)
        nodes = (count, 2**depth - 1)
        return BoostedTrees(
            rng.integers(0, features, nodes, np.int32),
            rng.integers(0, 256, nodes, np.uint8),
            rng.normal(0, 0.4, (count, 2**depth)).astype(np.float32),
        )

    return make
