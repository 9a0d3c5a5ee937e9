"""A boosted ensemble of complete trees, and how it scores windows."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from numpy import uint64

from pedlab.core.errors import PedlabError
from pedlab.learners.matrices import checked_addresses
from pedlab.learners.model import Model
from pedlab.native.jit import kernel
from pedlab.parts import NonEmpty, Part, Shaped

_ABREAST = 32  # windows that walk a tree together, so that their memory reads overlap
_LARGEST_SCORE = 1e30


@dataclass(frozen=True, eq=False)
class BoostedTrees(Part, Model):
    """Trees in heap order: node i sends a value over its threshold to 2i + 2, others to 2i + 1."""

    features: Annotated[np.ndarray, Shaped(np.int32, ("trees", "nodes")), NonEmpty()]
    thresholds: Annotated[np.ndarray, Shaped(np.uint8, ("trees", "nodes"))]
    leaves: Annotated[np.ndarray, Shaped(np.float32, ("trees", "leaves"))]
    """A tree has 2**depth. Their sum, the score, estimates half the log-odds."""

    RUN = 16384

    def check(self) -> None:
        leaves = self.leaves.shape[1]
        if leaves.bit_count() != 1 or leaves != self.features.shape[1] + 1:
            raise PedlabError("a tree must have 2**depth leaves, and one node fewer")
        if self.features.min() < 0:
            raise PedlabError("features must not be negative")
        if not np.abs(self.leaves).max() < _LARGEST_SCORE / len(self.leaves):
            raise PedlabError("leaves, and their sums, must be finite")

    @property
    def features_used(self) -> int:
        return int(self.features.max()) + 1

    @property
    def tree_count(self) -> int:
        return len(self.leaves)

    @property
    def depth(self) -> int:
        return self.features.shape[1].bit_length()

    @property
    def _reach(self) -> float:
        return float(np.abs(self.leaves).max(axis=1).sum()) or 1.0

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """(n, 2) probabilities of background and pedestrian, by the logistic link."""
        positive = (1 + np.tanh(self.decision_function(X).astype(float))) / 2
        return np.column_stack([1 - positive, positive])

    def confidence(self, scores: np.ndarray) -> np.ndarray:
        """For discrete AdaBoost, the share of all alpha that says pedestrian."""
        return np.clip(0.5 + scores / (2 * self._reach), 0, 1)

    def score_of(self, confidence: float) -> float:
        """The inverse of `confidence`."""
        return (2 * confidence - 1) * self._reach

    def shifted(self, confidence: float) -> "BoostedTrees":
        """The same trees, with the boundary between the classes moved to that confidence."""
        step = np.float32(self.score_of(confidence) / len(self.leaves))
        return replace(self, leaves=self.leaves - step)

    def score_at(self, buffer: np.ndarray, starts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        starts, used = checked_addresses(buffer, starts, offsets, self.features)
        return _walk(buffer, starts, used, self.thresholds, self.leaves, self.depth)

    def score_runs(
        self, buffer: np.ndarray, starts: np.ndarray, offsets: np.ndarray, run: int
    ) -> np.ndarray:
        if self.depth != 2:
            return super().score_runs(buffer, starts, offsets, run)
        starts, used = checked_addresses(buffer, starts, offsets, self.features, run)
        return _score_runs(buffer, starts, used, self.thresholds, self.leaves, run).ravel()


@kernel
def _walk(
    buffer: np.ndarray,
    starts: np.ndarray,
    offsets: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
    depth: int,
) -> np.ndarray:
    scores = np.zeros(len(starts), np.float32)
    inner_nodes = uint64(offsets.shape[1])
    nodes = np.empty(_ABREAST, np.uint64)
    for first in range(0, len(starts), _ABREAST):
        group = starts[first : first + _ABREAST]
        for tree in range(len(leaves)):
            for i in range(len(group)):
                nodes[i] = 0
            for _ in range(depth):
                for i in range(len(group)):
                    node = nodes[i]
                    right = buffer[group[i] + offsets[tree, node]] > thresholds[tree, node]
                    nodes[i] += node + uint64(1) + uint64(right)
            for i in range(len(group)):
                scores[uint64(first + i)] += leaves[tree, nodes[i] - inner_nodes]
    return scores


@kernel
def _score_runs(
    buffer: np.ndarray,
    starts: np.ndarray,
    offsets: np.ndarray,
    thresholds: np.ndarray,
    leaves: np.ndarray,
    run: int,
) -> np.ndarray:
    """Depth 2 only: test all three nodes and select, which vectorises."""
    scores = np.zeros((len(starts), run), np.float32)
    for index, start in enumerate(starts):
        for tree in range(len(leaves)):
            root, left, right = offsets[tree, 0], offsets[tree, 1], offsets[tree, 2]
            at_root, at_left, at_right = (
                thresholds[tree, 0],
                thresholds[tree, 1],
                thresholds[tree, 2],
            )
            a, b, c, d = leaves[tree, 0], leaves[tree, 1], leaves[tree, 2], leaves[tree, 3]
            for i in range(uint64(run)):
                if_left = b if buffer[start + left + i] > at_left else a
                if_right = d if buffer[start + right + i] > at_right else c
                scores[index, i] += if_right if buffer[start + root + i] > at_root else if_left
    return scores
