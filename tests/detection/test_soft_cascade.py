import numpy as np
import pytest

from pedlab.detection.soft_cascade import SoftCascade
from pedlab.detection.tree_scan import scan_trees


def running_scores(trees, window, drift):
    total = np.float32(0)
    for features, thresholds, leaves in zip(
        trees.features, trees.thresholds, trees.leaves, strict=True
    ):
        node = 0
        while node < len(features):
            node = 2 * node + 1 + int(window[features[node]] > thresholds[node])
        total += leaves[node - len(features)] + np.float32(drift)
        yield total


@pytest.mark.parametrize("depth", [1, 2, 3, 5])
@pytest.mark.parametrize("columns", [3, 18, 19, 45])
def test_the_scan_equals_scoring_one_window_at_a_time(random_trees, depth, columns):
    maps = np.random.default_rng(columns).integers(0, 256, (2, 25, columns), np.uint8)
    offsets = np.ravel_multi_index(np.indices((2, 4, 3)), maps.shape).ravel().astype(np.int32)
    trees, grid = random_trees(30, depth, len(offsets)), (22, columns - 2)
    expected = {}
    for row, column in np.ndindex(grid):
        scores = list(running_scores(trees, maps[:, row:, column:][:, :4, :3].ravel(), 0.05))
        if min(scores) > -1:
            expected[row * columns + column] = scores[-1]
    assert expected
    starts, scores = SoftCascade(trees, drift=0.05).scan(maps, offsets, grid)
    assert dict(zip(starts, scores, strict=True)) == expected


@pytest.mark.parametrize("count", [1, 4, 7])
@pytest.mark.parametrize("columns", [1, 16, 17, 40])
def test_a_sweep_scores_just_the_windows_that_are_alive(random_trees, count, columns):
    random = np.random.default_rng(columns)
    maps = random.integers(0, 256, (6, 9, columns), np.uint8)
    offsets = np.arange(6, dtype=np.int32) * maps[0].size
    trees, alive = random_trees(count, 2, 6), random.random((9, columns)) < 0.6
    starts, scores = scan_trees(trees, maps, offsets, alive)
    np.testing.assert_array_equal(starts, np.flatnonzero(alive))
    expected = [list(running_scores(trees, window, 0))[-1] for window in maps[:, alive].T]
    np.testing.assert_array_equal(scores, expected)
