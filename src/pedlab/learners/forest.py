"""A forest of deep trees, and how it scores windows."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy import uint64

from pedlab.core.errors import PedlabError
from pedlab.learners.matrices import checked_addresses
from pedlab.learners.model import Model
from pedlab.native.aligned import aligned_zeros
from pedlab.native.byte_lanes import CACHE_LINE, prefetch
from pedlab.native.jit import kernel
from pedlab.parts import NonEmpty, Part, Shaped

FULL_VOTE = 255
_AHEAD = 8  # nodes between asking for a feature and testing it
_ABREAST = 1024  # windows that walk a tree together, so that their memory reads overlap


@dataclass(frozen=True, eq=False)
class Forest(Part, Model):
    """All nodes, depth first. Node i sends a value over its threshold to i + 1, others to `left`.

    A leaf has threshold 255 and is its own left child, so a window that reaches it stays there.
    """

    roots: Annotated[np.ndarray, Shaped(np.int32, ("trees",)), NonEmpty()]
    features: Annotated[np.ndarray, Shaped(np.int32, ("nodes",))]
    thresholds: Annotated[np.ndarray, Shaped(np.uint8, ("nodes",))]
    left: Annotated[np.ndarray, Shaped(np.int32, ("nodes",))]
    votes: Annotated[np.ndarray, Shaped(np.uint8, ("nodes",))]
    """The share of positives, in 255ths."""
    out_of_bag_error: float

    RUN = 1024

    def check(self) -> None:
        nodes = np.arange(np.size(self.left))
        leaf = self.left == nodes
        leads_on = (self.left > nodes + 1) & (self.left < len(nodes))
        children = [self.roots, nodes[~leaf] + 1, self.left[~leaf]]
        if not (
            (np.diff(self.roots) > 0).all()
            and np.where(leaf, self.thresholds == 255, leads_on).all()
            and np.array_equal(np.sort(np.concatenate(children)), nodes)
            and self.features.min() >= 0
        ):
            raise PedlabError("the forest's nodes do not form trees")

    @cached_property
    def features_used(self) -> int:
        return int(self.features.max()) + 1

    @property
    def tree_count(self) -> int:
        return len(self.roots)

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        positive = self.confidence(self.decision_function(X).astype(float))
        return np.column_stack([1 - positive, positive])

    def confidence(self, scores: np.ndarray) -> np.ndarray:
        return scores + 0.5

    def score_at(self, buffer: np.ndarray, starts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        starts, offsets = checked_addresses(buffer, starts, offsets, np.arange(self.features_used))
        nodes = self.features, self.thresholds, self.left, self.votes
        totals = np.zeros(len(starts), np.int32)
        add_votes(buffer, starts, offsets, *nodes, self.roots, totals)
        return self.scores_of(totals)

    def score_runs(
        self, buffer: np.ndarray, starts: np.ndarray, offsets: np.ndarray, run: int
    ) -> np.ndarray:
        starts, used = checked_addresses(buffer, starts, offsets, self.features, run)
        nodes = (used, self.thresholds, self.left, self.slots())
        totals = _score_runs(buffer, starts, *nodes, self.roots, *self.inner_nodes(), run)
        return self.scores_of(totals.ravel())

    def inner_nodes(self) -> tuple[np.ndarray, np.ndarray]:
        """Those that are no leaves, and the (trees + 1,) bounds of each tree's among them."""
        inner = np.flatnonzero(self.left != np.arange(len(self.left)))
        return inner, np.searchsorted(inner, [*self.roots, len(self.left)])

    def slots(self) -> np.ndarray:
        """Each node's row in a small stack: a leaf's is its vote, others' go by depth and side."""
        return _slots(self.left, self.votes)

    def scores_of(self, totals: np.ndarray) -> np.ndarray:
        """From the sums of all trees' votes."""
        return totals.astype(np.float32) / (FULL_VOTE * len(self.roots)) - 0.5


@kernel
def add_votes(
    buffer: np.ndarray,
    starts: np.ndarray,
    offsets: np.ndarray,
    features: np.ndarray,
    thresholds: np.ndarray,
    left: np.ndarray,
    votes: np.ndarray,
    roots: np.ndarray,
    totals: np.ndarray,
) -> None:
    """Add each tree's vote on each window. A window leaves the walk once it stops moving."""
    nodes, walking, reached = np.empty((3, _ABREAST), np.uint32)
    for first in range(0, len(starts), _ABREAST):
        group = starts[first : first + _ABREAST]
        for root in roots:
            count = uint64(len(group))
            for i in range(count):
                nodes[i], walking[i] = root, i
            while count:
                moved = uint64(0)
                for i in range(count):
                    node, window = uint64(nodes[i]), walking[i]
                    value = buffer[group[window] + offsets[uint64(features[node])]]
                    # Arithmetic, because a branch here is mispredicted half the time.
                    child = uint64(left[node])
                    child += uint64(value > thresholds[node]) * (node + uint64(1) - child)
                    nodes[moved], walking[moved], reached[window] = child, window, child
                    moved += uint64(child != node)
                count = moved
            for i in range(len(group)):
                totals[first + i] += votes[reached[i]]


@kernel
def _slots(left: np.ndarray, votes: np.ndarray) -> np.ndarray:
    slots = np.full(len(left), FULL_VOTE + 1, np.int64)
    for node in range(len(left)):
        if left[node] == node:
            slots[node] = votes[node]
        else:
            slots[node + 1] = (slots[node] | 1) + 1
            slots[left[node]] = slots[node + 1] + 1
    return slots


@kernel
def _score_runs(
    buffer: np.ndarray,
    starts: np.ndarray,
    offsets: np.ndarray,
    thresholds: np.ndarray,
    left: np.ndarray,
    slots: np.ndarray,
    roots: np.ndarray,
    inner: np.ndarray,
    bounds: np.ndarray,
    run: int,
) -> np.ndarray:
    """Test every node on every window, leaves first. As byte vectors that beats walking."""
    totals = np.zeros((len(starts), run), np.int32)
    rows = max(slots.max(), FULL_VOTE) + 1
    stack = aligned_zeros(rows * run, np.uint8).reshape(rows, run)
    for vote in range(FULL_VOTE + 1):
        for i in range(run):
            stack[vote, i] = vote
    for index, start in enumerate(starts):
        for tree, root in enumerate(roots):
            for place in range(bounds[tree + 1] - 1, bounds[tree] - 1, -1):
                node, soon = inner[place], start + offsets[inner[max(place - _AHEAD, 0)]]
                for i in range(0, run, CACHE_LINE):
                    prefetch(buffer, soon + uint64(i))
                column, threshold = start + offsets[node], thresholds[node]
                own, low, high = slots[node], slots[left[node]], slots[node + 1]
                for i in range(uint64(run)):
                    if_low, if_high = stack[low, i], stack[high, i]
                    stack[own, i] = if_high if buffer[column + i] > threshold else if_low
            own = slots[root]
            for i in range(run):
                totals[index, i] += stack[own, i]
    return totals
