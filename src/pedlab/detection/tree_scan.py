"""Boosted trees over a level's windows.

Neighbouring windows live and die together, so a run of them goes through as one vector.
"""

import numpy as np
from numpy import float32, uint8, uint32, uint64

from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.native.jit import kernel
from pedlab.native.lanes import (
    LANES,
    Lanes,
    add,
    any_above,
    choose,
    load,
    minimum,
    shallow_leaf,
    splat,
    store,
)

_TOGETHER = 4  # trees between two looks at whether any window of a run is left


def scan_trees(
    trees: BoostedTrees,
    maps: np.ndarray,
    offsets: np.ndarray,
    alive: np.ndarray,
    floor: float = -np.inf,
) -> tuple[np.ndarray, np.ndarray]:
    """The starts and scores of the `alive` windows whose running score stays above `floor`."""
    arrays = map(np.ascontiguousarray, (trees.features, trees.thresholds, trees.leaves))
    return _scan(maps, offsets, alive, *arrays, float32(floor))


@kernel
def _scan(
    maps: np.ndarray,
    offsets: np.ndarray,
    alive: np.ndarray,
    features: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
    floor: float32,
) -> tuple[np.ndarray, np.ndarray]:
    rows, columns = alive.shape
    nodes = np.empty(features.shape, uint32)
    farthest = uint32(0)
    for i in range(nodes.size):
        nodes.flat[i] = offsets[uint64(features.flat[i])]
        farthest = max(farthest, nodes.flat[i])
    has_room = int(farthest) + (rows - 1) * maps.shape[2] + columns + LANES <= maps.size
    buffer, wanted = maps.ravel() if has_room else _with_room(maps), _with_room(alive)
    scratch = np.empty(2 * leaves.shape[1] * LANES, float32)
    starts, scores = np.empty(rows * columns, np.int64), np.empty(rows * columns, float32)
    accepted, floors, ceilings = 0, splat(floor), splat(float32(np.inf))
    for row in range(rows):
        for column in range(0, columns, LANES):
            start, tree, total = uint64(row * maps.shape[2] + column), 0, splat(float32(0))
            lowest = choose(wanted, row * columns + column, uint8(0), floors, ceilings)
            if column + LANES > columns:
                store(scratch, 0, lowest)
                store(scratch, columns - column, floors)
                lowest = load(scratch, 0)
            while tree < len(leaves) and any_above(lowest, floors):
                if features.shape[1] == 3 and tree + _TOGETHER <= len(leaves):
                    for k in range(_TOGETHER):
                        leaf = shallow_leaf(buffer, start, nodes, thresholds, leaves, tree + k)
                        total = add(total, leaf)
                        lowest = minimum(lowest, total)
                    tree += _TOGETHER
                else:
                    leaf = _any_leaf(
                        buffer, start, nodes, thresholds, leaves, uint64(tree), scratch
                    )
                    total = add(total, leaf)
                    lowest = minimum(lowest, total)
                    tree += 1
            if any_above(lowest, floors):
                store(scratch, 0, lowest)
                store(scratch, LANES, total)
                for lane in range(LANES):
                    if scratch[lane] > floor:
                        starts[accepted], scores[accepted] = start + lane, scratch[LANES + lane]
                        accepted += 1
    return starts[:accepted].copy(), scores[:accepted].copy()


@kernel
def _with_room(values: np.ndarray) -> np.ndarray:
    """A flat copy, in which the last run may read past the last window."""
    roomy = np.empty(values.size + LANES, uint8)
    for i in range(values.size):
        roomy[i] = values.flat[i]
    return roomy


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
