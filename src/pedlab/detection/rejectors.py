"""FairTrain's classifier: an edge filter, a cascade of rejectors, then a final classifier."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from pedlab.detection.tree_scan import scan_trees
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.learners.model import Model
from pedlab.parts import Part, Range

EDGE_FEATURES = 2
"""A descriptor ends with its window's edgeness and symmetry."""
_Byte = Annotated[int, Range(at_least=0, at_most=255)]


@dataclass(frozen=True)
class EdgeFilter(Part):
    """The least edgeness and symmetry that a window must have."""

    edgeness: _Byte = 0
    symmetry: _Byte = 0

    @classmethod
    def fit(cls, people: np.ndarray, background: np.ndarray, dropped: float) -> "EdgeFilter":
        """Drop this share of the background or more, and as few people as possible."""
        people_kept, background_kept = _shares_kept(people), _shares_kept(background)
        merit = np.where(background_kept <= 1 - dropped, people_kept + 1e-6 * background_kept, -1)
        return cls(*map(int, np.unravel_index(merit.argmax(), merit.shape)))

    def keeps(self, edgeness: np.ndarray, symmetry: np.ndarray) -> np.ndarray:
        return (edgeness >= self.edgeness) & (symmetry >= self.symmetry)

    def mask(self, maps: np.ndarray, grid: tuple[int, int]) -> np.ndarray:
        return self.keeps(*maps[-EDGE_FEATURES:, : grid[0], : grid[1]])


def _shares_kept(measures: np.ndarray) -> np.ndarray:
    """For each pair of thresholds."""
    counts = np.bincount(measures @ np.array([256, 1]), minlength=256**2).reshape(256, 256)
    return counts[::-1, ::-1].cumsum(0).cumsum(1)[::-1, ::-1] / len(measures)


@dataclass(frozen=True, eq=False)
class Rejectors(Part):
    edge_filter: EdgeFilter
    stages: tuple[BoostedTrees, ...]
    final: Model
    threshold: Annotated[float, Range(above=0, below=1)]
    """A rejector drops a window whose confidence is under this."""
    by_vote: bool = False
    """That confidence is the share of the vote, and not the probability 1 / (1 + exp(-2 score))."""
    mean_score: bool = False
    """A survivor's score is the mean of all classifiers' scores, not the final one's alone."""

    shape = None  # its trees read any long enough descriptor

    @property
    def features_used(self) -> int:
        models = (*self.stages, self.final)
        return max(model.features_used for model in models) + EDGE_FEATURES

    def survivors(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> Iterator[np.ndarray]:
        """A mask of the grid after the filter, and after each rejector."""
        return (alive for alive, _ in self._sieve(maps, offsets, grid))

    def all_scores(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The survivors' starts, and their (survivors, classifiers) scores, the final one last."""
        *_, (alive, scores) = self._sieve(maps, offsets, grid)
        starts, final = _scores(self.final, maps, offsets, alive)
        return starts, np.column_stack([*scores, final])

    def accept(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which rows of `all_scores` are accepted, and their one score each.

        The rows may come from a scan at a lower threshold, so one scan can serve many settings.
        """
        if self.stages:
            accepted = np.asarray((scores[:, :-1] >= self.least_scores).all(axis=1))
        else:
            accepted = scores[:, 0] > 0
        return accepted, scores[accepted].mean(axis=1) if self.mean_score else scores[accepted, -1]

    def scan(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Every survivor of the rejectors; without any, what the final classifier accepts."""
        starts, scores = self.all_scores(maps, offsets, grid)
        accepted, scores = self.accept(scores)
        return starts[accepted], scores

    @cached_property
    def least_scores(self) -> np.ndarray:
        """The score at which each rejector's confidence reaches the threshold."""
        logistic = np.arctanh(2 * self.threshold - 1)
        scores = [s.score_of(self.threshold) if self.by_vote else logistic for s in self.stages]
        return np.array(scores, np.float32)

    def _sieve(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> Iterator[tuple[np.ndarray, list[np.ndarray]]]:
        """Each mask of `survivors`, with the scores that the rejectors so far gave its windows."""
        alive, so_far = self.edge_filter.mask(maps, grid), list[np.ndarray]()
        yield alive, so_far
        for stage, least in zip(self.stages, self.least_scores, strict=True):
            starts, scores = _scores(stage, maps, offsets, alive)
            passed, wide = np.flatnonzero(scores >= least), np.zeros(maps.shape[1:], bool)
            wide.ravel()[starts[passed]] = True  # several times faster than indexing by a mask
            alive = wide[: grid[0], : grid[1]].copy()
            so_far = [each[passed] for each in (*so_far, scores)]
            yield alive, so_far


def _scores(
    model: Model, maps: np.ndarray, offsets: np.ndarray, alive: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The starts and scores of the `alive` windows."""
    if not alive.any():
        return np.empty(0, int), np.empty(0, np.float32)
    # Vectors test every node, which pays only for shallow trees.
    if isinstance(model, BoostedTrees) and model.depth == 2:
        return scan_trees(model, maps, offsets, alive)
    rows, columns = np.nonzero(alive)
    starts = rows * maps.shape[2] + columns
    return starts, model.score_at(maps.ravel(), starts, offsets)
