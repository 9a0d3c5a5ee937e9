"""Boosted trees over a level's windows.

Neighbouring windows live and die together, so a run of them goes through as one vector.
"""

import numpy as np
from numpy import float32, uint32, uint64

from pedlab.jit import kernel
from pedlab.lanes import LANES, Lanes, add, any_above, choose, load, minimum, splat, store
from pedlab.learners.boosted_trees import BoostedTrees


def sweep(
    trees: BoostedTrees,
    maps: np.ndarray,
    offsets: np.ndarray,
    alive: np.ndarray,
    drift: float = 0.0,
    floor: float = -np.inf,
) -> tuple[np.ndarray, np.ndarray]:
    """The starts and scores of the `alive` windows whose running score stays above `floor`."""
    nodes, leaves = offsets.take(trees.features).view(uint32), trees.leaves + float32(drift)
    return _sweep(maps, alive, nodes, trees.thresholds, leaves, float32(floor))


@kernel
def _sweep(
    maps: np.ndarray,
    alive: np.ndarray,
    nodes: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
    floor: float32,
) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = alive.shape
    buffer = np.empty(maps.size + LANES, np.uint8)  # the last run reads past the last window
    values = maps.ravel()
    for i in range(len(values)):
        buffer[i] = values[i]
    scratch = np.empty(2 * leaves.shape[1] * LANES, float32)
    starts, scores = np.empty(rows * columns, np.int64), np.empty(rows * columns, float32)
    accepted, floors = 0, splat(floor)
    for row in range(rows):
        for column in range(0, columns, LANES):
            start = uint64(row * maps.shape[2] + column)
            for lane in range(LANES):
                wanted = column + lane < columns and alive[row, uint64(column + lane)]
                scratch[lane] = np.inf if wanted else floor
            total, lowest = splat(float32(0)), load(scratch, 0)
            if not any_above(lowest, floors):
                continue
            for tree in range(uint64(len(leaves))):
                if leaves.shape[1] == 4:
                    leaf = _shallow_leaf(buffer, start, nodes, thresholds, leaves, tree)
                else:
                    leaf = _any_leaf(buffer, start, nodes, thresholds, leaves, tree, scratch)
                total = add(total, leaf)
                lowest = minimum(lowest, total)
                if not any_above(lowest, floors):
                    break
            else:
                store(scratch, 0, lowest)
                store(scratch, LANES, total)
                for lane in range(LANES):
                    if scratch[lane] > floor:
                        starts[accepted], scores[accepted] = start + lane, scratch[LANES + lane]
                        accepted += 1
    return starts[:accepted].copy(), scores[:accepted].copy()


@kernel
def _shallow_leaf(
    buffer: np.ndarray,
    start: uint64,
    nodes: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
    tree: uint64,
) -> Lanes:
    """Depth 2, all in registers."""
    a, b = splat(leaves[tree, 0]), splat(leaves[tree, 1])
    c, d = splat(leaves[tree, 2]), splat(leaves[tree, 3])
    left = choose(buffer, start + nodes[tree, 1], thresholds[tree, 1], a, b)
    right = choose(buffer, start + nodes[tree, 2], thresholds[tree, 2], c, d)
    return choose(buffer, start + nodes[tree, 0], thresholds[tree, 0], left, right)


@kernel
def _any_leaf(
    buffer: np.ndarray,
    start: uint64,
    nodes: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
    tree: uint64,
    heap: np.ndarray,
) -> Lanes:
    """Fold the leaves up to the root."""
    inner = nodes.shape[1]
    for leaf in range(inner + 1):
        store(heap, (inner + leaf) * LANES, splat(leaves[tree, leaf]))
    for node in range(inner - 1, -1, -1):
        low, high = load(heap, (2 * node + 1) * LANES), load(heap, (2 * node + 2) * LANES)
        chosen = choose(buffer, start + nodes[tree, node], thresholds[tree, node], low, high)
        store(heap, node * LANES, chosen)
    return load(heap, 0)
