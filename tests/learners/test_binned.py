import numpy as np
import pytest
from numpy.random import default_rng

from pedlab.core.errors import PedlabError
from pedlab.learners import RandomForest
from pedlab.learners.binned import BinnedWindows


def noisy(count, rng):
    X = rng.integers(0, 256, (count, 12), np.uint8)
    return X, X[:, 0] + rng.normal(0, 60, count) > X[:, 1]


@pytest.mark.parametrize(("bins", "count"), [(2, 1), (32, 4096), (32, 9001), (256, 63)])
def test_scores_are_those_of_the_middles_of_the_bins(bins, count):
    rng, width = default_rng(bins), 256 // bins
    X, _ = noisy(count, rng)
    windows, middles = BinnedWindows(X, bins), X // width * width + width // 2
    # Later forests find some of their tests made. The last one's trees are single leaves.
    for trees, min_split in [(1, 2), (33, 10), (7, 40), (3, 1000)]:
        forest = RandomForest(trees, min_split=min_split).fit(*noisy(500, rng), rng)
        assert np.array_equal(windows.scores(forest), forest.decision_function(middles))


def test_too_few_features_are_refused():
    X, y = noisy(200, default_rng(0))
    with pytest.raises(PedlabError, match="do not have"):
        BinnedWindows(X[:, :3], 32).scores(RandomForest(5).fit(X, y, default_rng(0)))
