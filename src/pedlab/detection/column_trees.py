"""Deep boosted trees over boxes that lie side by side, one in each lane of a vector."""

from dataclasses import dataclass

import numpy as np
from numpy import uint64

from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.native.aligned import aligned_empty
from pedlab.native.jit import kernel
from pedlab.native.shorts import SHORTS, filled, if_greater, load, store, zeros

_BATCH = 32  # trees whose leaves are summed in 16 bits
_LARGEST_LEAF = 2**15 // (2 * _BATCH) - 1


@dataclass(frozen=True, eq=False)
class ColumnTrees:
    """Gives the mean of each box's score and its mirror image's.

    Leaves are whole multiples of `unit`, so sums are exact on every CPU.
    """

    features: np.ndarray
    """(trees, nodes, 2): what a node reads in the box, and in the mirror."""
    thresholds: np.ndarray
    leaves: np.ndarray
    unit: float

    @classmethod
    def of(cls, trees: BoostedTrees, mirror: np.ndarray) -> "ColumnTrees":
        unit = float(abs(trees.leaves).max()) / _LARGEST_LEAF or 1.0
        features = np.dstack([trees.features, mirror[trees.features]]).astype(np.uint32)
        leaves = np.round(trees.leaves / unit).astype(np.int16)
        return cls(features, trees.thresholds.astype(np.int16), leaves, unit)

    def __call__(self, columns: np.ndarray) -> np.ndarray:
        """A score for each column of (features, a multiple of `SHORTS`) bytes."""
        sums = np.zeros(columns.shape[1], np.int64)
        heap = aligned_empty((2 * self.leaves.shape[1] * SHORTS,), np.int16)
        _add_leaves(columns, self.features, self.thresholds, self.leaves, heap, sums)
        return sums * (self.unit / 2)


@kernel
def _add_leaves(
    columns: np.ndarray,
    features: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
    heap: np.ndarray,
    sums: np.ndarray,
) -> None:
    """Every node chooses between its two children, from the leaves up to the root."""
    width, inner, pair = uint64(columns.shape[1]), thresholds.shape[1], 2 * SHORTS
    for batch in range(0, len(leaves), _BATCH):
        for first in range(0, columns.shape[1], SHORTS):
            total = zeros()
            for tree in range(uint64(batch), uint64(min(batch + _BATCH, len(leaves)))):
                for node in range(inner - 1, inner // 2 - 1, -1):
                    leaf, n = uint64(2 * node + 1 - inner), uint64(node)
                    low, high = filled(leaves[tree, leaf]), filled(leaves[tree, leaf + uint64(1)])
                    threshold = filled(thresholds[tree, n])
                    for side in range(2):
                        values = load(columns, features[tree, n, side] * width + uint64(first))
                        store(
                            heap,
                            node * pair + side * SHORTS,
                            if_greater(values, threshold, high, low),
                        )
                for node in range(inner // 2 - 1, -1, -1):
                    n = uint64(node)
                    threshold = filled(thresholds[tree, n])
                    for side in range(2):
                        values = load(columns, features[tree, n, side] * width + uint64(first))
                        left = (2 * node + 1) * pair + side * SHORTS
                        low, high = load(heap, left), load(heap, left + pair)
                        store(
                            heap,
                            node * pair + side * SHORTS,
                            if_greater(values, threshold, high, low),
                        )
                total += load(heap, 0) + load(heap, SHORTS)
            store(heap, 0, total)
            for lane in range(SHORTS):
                sums[uint64(first + lane)] += heap[lane]
