"""A last look at a detector's boxes, by what one camera's labelled frames have taught."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pedlab.core.boxes import ASPECT, cut
from pedlab.core.errors import PedlabError
from pedlab.detection.box_regression import BoxRegression, moved
from pedlab.detection.nms import best_first, follows
from pedlab.features.pooled import PooledChannels
from pedlab.features.pyramid import Pyramid
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.parts import Part

_SAME_PERSON = 0.6  # IoU, once boxes have moved
_TOUCHING = 1e-6  # pixels


@dataclass(frozen=True, eq=False)
class Refinement(Part):
    """Both the regression and the trees see a box as the detector drew it, but `uncut`."""

    channels: PooledChannels
    regression: BoxRegression | None = None
    trees: BoostedTrees | None = None
    """Their score is added to the detector's."""

    def check(self) -> None:
        regressed = self.regression.weights.shape[1] if self.regression else 0
        if max(self.trees.features_used if self.trees else 0, regressed) > self.channels.length:
            raise PedlabError("the refinement reads features that its channels do not have")

    def __call__(
        self, pyramid: Pyramid, boxes: np.ndarray, scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        size = pyramid.size[::-1]
        boxes = uncut(boxes, size)
        return self.apply(self.channels.describe(pyramid, boxes), boxes, scores, size)

    def apply(
        self, X: np.ndarray, boxes: np.ndarray, scores: np.ndarray, size: ArrayLike
    ) -> tuple[np.ndarray, np.ndarray]:
        """The same, for (n, 4) uncut boxes that have their (n, length) descriptors already."""
        if self.trees:
            scores = scores + self.trees.decision_function(X)
        boxes = cut(self.move(X, boxes), size)
        inside = (boxes[:, 2:] > 0).all(axis=1)
        boxes, scores = best_first(boxes[inside], scores[inside])
        kept = ~follows(boxes, _SAME_PERSON, True)
        return boxes[kept], scores[kept]

    def move(self, X: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        """The boxes as the camera's labels would draw them, in the same order."""
        return moved(boxes, self.regression.moves(X)) if self.regression else boxes


def uncut(boxes: np.ndarray, size: ArrayLike) -> np.ndarray:
    """Boxes that end at the frame's edge, grown past it to a person's shape.

    >>> uncut(np.array([[0.0, 20, 30, 100], [50, 20, 30, 100]]), (640, 480)).tolist()
    [[-11.0, 20.0, 41.0, 100.0], [50.0, 20.0, 30.0, 100.0]]
    """
    corners, sides = boxes[:, :2], boxes[:, 2:]
    before, after = corners < _TOUCHING, corners + sides + _TOUCHING > size
    growth = (sides[:, ::-1] * [ASPECT, 1 / ASPECT] - sides).clip(0) * (before | after)
    return np.hstack([corners - growth * before, sides + growth])
