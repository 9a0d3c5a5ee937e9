"""FairTrain's classifier: an edge filter, a cascade of rejectors, then a final classifier."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.detection.tree_scan import scan_trees
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.learners.model import Model

EDGE_FEATURES = 2
"""A descriptor ends with its window's edgeness and symmetry."""


@dataclass(frozen=True)
class EdgeFilter:
    """The least edgeness and symmetry that a window must have."""

    edgeness: int = 0
    symmetry: int = 0

    def __post_init__(self) -> None:
        if not (0 <= self.edgeness <= 255 and 0 <= self.symmetry <= 255):
            raise PedlabError(f"an edge filter's thresholds must be in 0..255: {self}")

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
class Rejectors:
    edge_filter: EdgeFilter
    stages: tuple[BoostedTrees, ...]
    final: Model
    threshold: float
    """A rejector drops a window whose confidence is under this; see `least_score`."""

    def __post_init__(self) -> None:
        if not 0 < self.threshold < 1:
            raise PedlabError(
                f"a rejection threshold must lie between 0 and 1, not {self.threshold}"
            )

    @property
    def features_used(self) -> int:
        models = (*self.stages, self.final)
        return max(int(model.features.max()) for model in models) + 1 + EDGE_FEATURES

    def survivors(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> Iterator[np.ndarray]:
        """A mask of the grid after the filter, and after each rejector."""
        alive = self.edge_filter.mask(maps, grid)
        yield alive
        for stage in self.stages:
            if alive.any():
                _, scores = scan_trees(stage, maps, offsets, alive)
                alive = alive.copy()
                alive[alive] = scores >= least_score(self.threshold)
            yield alive

    def scan(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """Every survivor of the rejectors; without any, what the final classifier accepts."""
        *_, alive = self.survivors(maps, offsets, grid)
        # Vectors test every node, which pays only for shallow trees.
        if isinstance(self.final, BoostedTrees) and self.final.depth == 2:
            starts, scores = scan_trees(self.final, maps, offsets, alive)
        else:
            rows, columns = np.nonzero(alive)
            starts = rows * maps.shape[2] + columns
            scores = self.final.score_at(maps.ravel(), starts, offsets)
        accepted = scores > (-np.inf if self.stages else 0)
        return starts[accepted], scores[accepted]


def least_score(threshold: float) -> float:
    """The boosted score f at which the confidence 1 / (1 + exp(-2 f)) reaches `threshold`."""
    return float(np.arctanh(2 * threshold - 1))
