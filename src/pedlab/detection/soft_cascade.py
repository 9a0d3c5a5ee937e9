"""Boosted trees that give up on a window as soon as its running score is low."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from pedlab.detection.tree_scan import scan_trees
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.parts import Moderate, Part, Range


@dataclass(frozen=True, eq=False)
class SoftCascade(Part):
    """Rejects a window once its running score is down to `floor` (Bourdev and Brandt 2005)."""

    trees: BoostedTrees
    drift: Moderate = 0.0
    """Added to every leaf. More drift lets more windows through."""
    floor: Annotated[float, Range(below=np.inf)] = -1.0

    shape = None

    @property
    def features_used(self) -> int:
        return self.trees.features_used

    def scan(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The starts and scores of the windows that stay above the floor to the last tree."""
        return scan_trees(self._drifted, maps, offsets, np.ones(grid, bool), self.floor)

    @cached_property
    def _drifted(self) -> BoostedTrees:
        return replace(self.trees, leaves=self.trees.leaves + np.float32(self.drift))
