"""A last look at a detector's boxes, by what one camera's labelled frames have taught."""

from dataclasses import dataclass

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.detection.box_regression import BoxRegression, moved
from pedlab.detection.nms import best_first, cluster
from pedlab.features.pooled import PooledChannels
from pedlab.features.pyramid import Pyramid
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.parts import Part

_SAME_PERSON = 0.6  # IoU, once boxes have moved


@dataclass(frozen=True, eq=False)
class Refinement(Part):
    """Both the regression and the trees see a box as the detector drew it."""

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
        return self.apply(self.channels.describe(pyramid, boxes), boxes, scores)

    def apply(
        self, X: np.ndarray, boxes: np.ndarray, scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """The same, for (n, 4) boxes that have their (n, length) descriptors already."""
        if self.trees:
            scores = scores + self.trees.decision_function(X)
        boxes, scores = best_first(self.move(X, boxes), scores)
        kept = cluster(boxes, _SAME_PERSON, True) == np.arange(len(boxes))
        return boxes[kept], scores[kept]

    def move(self, X: np.ndarray, boxes: np.ndarray) -> np.ndarray:
        """The boxes as the camera's labels would draw them, in the same order."""
        return moved(boxes, self.regression.moves(X)) if self.regression else boxes
