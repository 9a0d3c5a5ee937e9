"""Suppression that doubts a partly covered box and does not drop it: it may be a neighbour."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from pedlab.detection.nms import best_first, follows
from pedlab.parts import Moderate, Overlap, Part, Range


@dataclass(frozen=True)
class SoftNms(Part):
    """Overlaps are shares of the smaller of two boxes."""

    overlap: Overlap = 0.85
    """Past this, the worse box is dropped."""
    doubtful: Overlap = 0.6
    """Past this, it loses `penalty` from its score."""
    penalty: Annotated[Moderate, Range(at_least=0)] = 3.0
    of_union: bool = False
    """Measure `overlap` as an IoU, so that a box far too large drops nobody within it."""
    covered: Overlap = 1.0
    """Past this, a box loses the penalty twice."""

    def __call__(self, boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        boxes, scores = best_first(boxes, scores)
        kept = ~follows(boxes, self.overlap, self.of_union)
        boxes, scores = boxes[kept], scores[kept]
        doubts = follows(boxes, self.doubtful, False).astype(int)
        if self.covered < 1:
            doubts[follows(boxes, self.covered, False)] = 2
        return best_first(boxes, scores - self.penalty * doubts)
