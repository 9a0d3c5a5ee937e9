"""Suppression that doubts a partly covered box and does not drop it: it may be a neighbour."""

from dataclasses import dataclass

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.detection.nms import GreedyNms, best_first, cluster


@dataclass(frozen=True)
class SoftNms:
    """Overlaps are shares of the smaller of two boxes."""

    overlap: float = 0.85
    """Past this, the worse box is dropped."""
    doubtful: float = 0.6
    """Past this, it loses `penalty` from its score."""
    penalty: float = 3.0

    def __post_init__(self) -> None:
        if not (self.overlap >= 0 and self.doubtful >= 0 and 0 <= self.penalty < 1e6):
            raise PedlabError(f"overlaps and the penalty must be finite and at least 0: {self}")

    def __call__(self, boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        boxes, scores = GreedyNms(self.overlap)(boxes, scores)
        covered = cluster(boxes, self.doubtful, False) != np.arange(len(boxes))
        return best_first(boxes, scores - self.penalty * covered)
