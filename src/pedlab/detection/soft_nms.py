"""Suppression that doubts a partly covered box and does not drop it: it may be a neighbour."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from pedlab.detection.nms import GreedyNms, best_first, cluster
from pedlab.parts import (
    Moderate,
    Overlap,
    Part,
    Range,
)


@dataclass(frozen=True)
class SoftNms(Part):
    """Overlaps are shares of the smaller of two boxes."""

    overlap: Overlap = 0.85
    """Past this, the worse box is dropped."""
    doubtful: Overlap = 0.6
    """Past this, it loses `penalty` from its score."""
    penalty: Annotated[Moderate, Range(at_least=0)] = 3.0

    def __call__(self, boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        boxes, scores = GreedyNms(self.overlap)(boxes, scores)
        covered = cluster(boxes, self.doubtful, False) != np.arange(len(boxes))
        return best_first(boxes, scores - self.penalty * covered)
