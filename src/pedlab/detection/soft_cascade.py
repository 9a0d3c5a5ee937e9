"""Boosted trees that give up on a window as soon as its running score is low."""

from dataclasses import dataclass

import numpy as np
from numpy import float32, uint32, uint64

from pedlab.jit import kernel
from pedlab.learners.boosted_trees import BoostedTrees

_DENSE_TREES = 24  # run on every window at once; after these, few windows are left
_BLOCK = 1024  # windows whose scores stay in the fastest cache


@dataclass(frozen=True, eq=False)
class SoftCascade:
    trees: BoostedTrees
    drift: float = 0.0
    """Added to every leaf. More drift lets more windows through."""
    floor: float = -1.0

    @property
    def features_used(self) -> int:
        return int(self.trees.features.max()) + 1

    def scan(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The starts and scores of the windows that stay above the floor to the last tree."""
        trees = self.trees
        model = (trees.features, trees.thresholds, trees.leaves)
        limits = (float32(self.drift), float32(self.floor))
        return _scan(maps.ravel(), offsets, grid, maps.shape[2], model, limits)


@kernel
def _scan(buffer, offsets, grid, stride, model, limits):
    features, thresholds, leaves = model
    drift, floor = limits
    rows, columns = grid
    dense_trees = min(_DENSE_TREES, len(leaves)) if leaves.shape[1] == 4 else 0
    starts, scores = np.empty(rows * columns + 1, uint32), np.empty(rows * columns + 1, float32)
    alive = 0
    block = np.empty(_BLOCK, float32)
    # Starts run on past the end of each row, so that the vector loop is long.
    end = (rows - 1) * stride + columns
    for first in range(0, end, _BLOCK):
        running = block[: min(_BLOCK, end - first)]
        running[:] = 0
        for t in range(dense_trees):
            _add_tree(buffer, first, offsets, model, t, limits, running)
        column = first % stride
        for i in range(len(running)):
            starts[uint64(alive)], scores[uint64(alive)] = first + i, running[i]
            alive += (running[i] > floor) & (column < columns)
            column = column + 1 if column + 1 < stride else 0

    for t in range(dense_trees, len(leaves)):
        if alive == 0:
            break
        kept = 0
        if leaves.shape[1] == 4:
            a, b, c = offsets[features[t, 0]], offsets[features[t, 1]], offsets[features[t, 2]]
            ta, tb, tc = thresholds[t, 0], thresholds[t, 1], thresholds[t, 2]
            for i in range(alive):
                start = starts[i]
                right = buffer[uint64(start + a)] > ta
                lo = buffer[uint64(start + b)] > tb
                hi = buffer[uint64(start + c)] > tc
                leaf = 2 * right + ((right & hi) | (~right & lo))
                score = scores[i] + (leaves[t, uint64(leaf)] + drift)
                starts[uint64(kept)], scores[uint64(kept)] = start, score
                kept += score > floor
        alive = kept
    return starts[:alive].astype(np.int64), scores[:alive].copy()


@kernel
def _add_tree(buffer, first, offsets, model, t, limits, running):
    features, thresholds, leaves = model
    drift, floor = limits
    a, b, c = offsets[features[t, 0]], offsets[features[t, 1]], offsets[features[t, 2]]
    ta, tb, tc = thresholds[t, 0], thresholds[t, 1], thresholds[t, 2]
    l0, l1, l2, l3 = leaves[t, 0] + drift, leaves[t, 1] + drift, leaves[t, 2] + drift, leaves[t, 3] + drift
    for i in range(len(running)):
        left = l1 if buffer[uint64(first + b + i)] > tb else l0
        right = l3 if buffer[uint64(first + c + i)] > tc else l2
        score = running[i] + (right if buffer[uint64(first + a + i)] > ta else left)
        running[i] = score if score > floor else float32(-np.inf)
