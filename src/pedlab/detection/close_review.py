"""The second stage that the model files of version 0.2 hold: two close looks at each candidate."""

import math
from dataclasses import dataclass
from typing import Annotated

import cv2
import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.detection.box_regression import BoxRegression, moved
from pedlab.detection.nms import groups_of
from pedlab.detection.review_cascade import weighted_sum
from pedlab.features.close_up import CloseUp
from pedlab.features.pyramid import Pyramid
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.parts import Moderate, Part, Range, Share

_SAME_WINDOW = 0.55  # IoU
_SAME_PERSON = 0.7  # IoU, once boxes have moved
_FEWEST_CANDIDATES = 24
_LIKELY = 4.0  # a cascade's score that earns a look however large the crowd


@dataclass(frozen=True, eq=False)
class CloseReview(Part):
    """Each candidate is scored and moved onto its person. The best are seen again, in a mirror."""

    close_up: CloseUp
    trees: BoostedTrees
    regression: BoxRegression | None = None
    weights: tuple[Moderate, Moderate, Moderate] = (1.0, 0.0, 0.0)
    """Of the looks' mean score, the cascade's, and how far the box is over the model's height."""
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
        if not len(boxes):
            return boxes, np.empty(0)
        squares = math.prod(pyramid.size) / pyramid.min_height**2
        candidates, _ = groups_of(boxes, scores, _SAME_WINDOW)
        boxes, scores = boxes[candidates], scores[candidates]
        most = max(int(self.density * squares), _FEWEST_CANDIDATES, np.sum(scores > _LIKELY))
        pyramid = pyramid.with_features(self.close_up.channels)
        boxes, review = self.look(pyramid, boxes[:most])

        leaders, group = groups_of(boxes, review, _SAME_PERSON)
        boxes, review = boxes[leaders], review[leaders]
        scan = np.full(len(leaders), -np.inf)
        np.maximum.at(scan, group, scores[:most])

        best = slice(math.ceil(self.second_share * len(group)))
        boxes[best], second = self.look(pyramid, boxes[best], mirrored=True)
        review[best] = (review[best] + second) / 2
        size = np.maximum(1 - self.close_up.channels.person_height / boxes[:, 3], 0)
        return boxes, weighted_sum(np.column_stack([review, scan, size]), self.weights)

    def look(
        self, pyramid: Pyramid, boxes: np.ndarray, mirrored: bool = False
    ) -> tuple[np.ndarray, np.ndarray]:
        """Where the person in each box seems to be, and the box's score."""
        patches = [pyramid.patch(box) for box in boxes]
        X = self.close_up.describe([cv2.flip(each, 1) for each in patches] if mirrored else patches)
        if self.regression:
            boxes = moved(boxes, self.regression.moves(X) * [-1 if mirrored else 1, 1, 1])
        return boxes, self.trees.decision_function(X).astype(float)
