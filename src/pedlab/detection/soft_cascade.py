"""Boosted trees that give up on a window as soon as its running score is low."""

from dataclasses import dataclass

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.detection.tree_scan import scan_trees
from pedlab.learners.boosted_trees import BoostedTrees


@dataclass(frozen=True, eq=False)
class SoftCascade:
    trees: BoostedTrees
    drift: float = 0.0
    """Added to every leaf. More drift lets more windows through."""
    floor: float = -1.0

    def __post_init__(self) -> None:
        if not (abs(self.drift) < 1e6 and self.floor < np.inf):
            raise PedlabError(f"cannot scan with drift {self.drift} and floor {self.floor}")

    @property
    def features_used(self) -> int:
        return int(self.trees.features.max()) + 1

    def scan(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The starts and scores of the windows that stay above the floor to the last tree."""
        return scan_trees(self.trees, maps, offsets, np.ones(grid, bool), self.drift, self.floor)
