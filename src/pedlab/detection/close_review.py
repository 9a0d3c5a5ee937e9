"""A second stage: two close looks at the best of a fast cascade's windows."""

import math
from dataclasses import dataclass, replace
from typing import Annotated

import cv2
import numpy as np
from numpy.typing import ArrayLike

from pedlab.core.errors import PedlabError
from pedlab.detection.box_regression import BoxRegression, moved
from pedlab.detection.nms import best_first, cluster
from pedlab.features.close_up import CloseUp
from pedlab.features.pyramid import Pyramid
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.parts import Moderate, Part, Range, Share

EVIDENCE = "review", "scan", "size"
"""The looks' mean score; the cascade's; and how far the box is over the model's height, 0..1."""

_SAME_WINDOW = 0.55  # IoU
_SAME_PERSON = 0.7  # IoU, once boxes have moved
_FEWEST_CANDIDATES = 24
_LIKELY = 4.0  # a cascade's score that earns a look however large the crowd


def weighted_sum(evidence: np.ndarray, weights: ArrayLike) -> np.ndarray:
    """The score of each row of (boxes, kinds) evidence. BLAS would round by the number of rows."""
    return (evidence * np.asarray(weights)).sum(axis=1)


def candidates(boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The best window of each group, best first."""
    boxes, scores = best_first(boxes, scores)
    leaders = np.unique(cluster(boxes, _SAME_WINDOW, True))
    return boxes[leaders], scores[leaders]


@dataclass(frozen=True, eq=False)
class CloseReview(Part):
    """Each candidate is scored and moved onto its person. The best are seen again, in a mirror."""

    close_up: CloseUp
    trees: BoostedTrees
    regression: BoxRegression | None = None
    weights: tuple[Moderate, Moderate, Moderate] = (1.0, 0.0, 0.0)
    """Of each kind of `EVIDENCE` in the final score."""
    density: Annotated[Moderate, Range(above=0)] = 2.0
    """Candidates for each square of the image whose side is the smallest window's height."""
    second_share: Share = 0.33
    """Of the candidates, those that get a second look."""

    def check(self) -> None:
        regressed = self.regression.weights.shape[1] if self.regression else 0
        if max(self.trees.features_used, regressed) > self.close_up.length:
            raise PedlabError("the review reads features that its close-ups do not have")

    def __call__(
        self, pyramid: Pyramid, boxes: np.ndarray, scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        boxes, evidence = self.examine(pyramid, boxes, scores)
        return boxes, weighted_sum(evidence, self.weights)

    def with_stages_of(self, other: "CloseReview") -> "CloseReview":
        """These settings and weights, on what another review has learnt, say from more scenes."""
        regression = self.regression and other.regression
        return replace(self, close_up=other.close_up, trees=other.trees, regression=regression)

    def examine(
        self, pyramid: Pyramid, boxes: np.ndarray, scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """One box for each likely person, and a row of `EVIDENCE` for it."""
        if not len(boxes):
            return boxes, np.empty((0, len(EVIDENCE)))
        squares = math.prod(pyramid.size) / pyramid.min_height**2
        boxes, scores = candidates(boxes, scores)
        most = max(int(self.density * squares), _FEWEST_CANDIDATES, np.sum(scores > _LIKELY))
        pyramid = pyramid.with_features(self.close_up.channels)
        boxes, review = self.look(pyramid, boxes[:most])

        order = np.argsort(-review, kind="stable")
        leaders, group = np.unique(cluster(boxes[order], _SAME_PERSON, True), return_inverse=True)
        boxes, review = boxes[order[leaders]], review[order[leaders]]
        scan = np.full(len(leaders), -np.inf)
        np.maximum.at(scan, group, scores[order])

        best = slice(math.ceil(self.second_share * len(order)))
        boxes[best], second = self.look(pyramid, boxes[best], mirrored=True)
        review[best] = (review[best] + second) / 2
        size = np.maximum(1 - self.close_up.channels.person_height / boxes[:, 3], 0)
        return boxes, np.column_stack([review, scan, size])

    def look(
        self, pyramid: Pyramid, boxes: np.ndarray, mirrored: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Where the person in each box seems to be, and the box's score."""
        patches = [pyramid.patch(box) for box in boxes]
        X = self.close_up.describe([cv2.flip(each, 1) for each in patches] if mirrored else patches)
        if self.regression:
            boxes = moved(boxes, self.regression.moves(X) * [-1 if mirrored else 1, 1, 1])
        return boxes, self.trees.decision_function(X).astype(float)
