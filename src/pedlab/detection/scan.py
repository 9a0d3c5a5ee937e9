"""Slide a classifier over every level of an image's pyramid."""

from typing import Protocol

import numpy as np

from pedlab.features.pyramid import Pyramid
from pedlab.features.window import flat_offsets


class Suppression(Protocol):
    def __call__(self, boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From (n, 4) boxes and (n,) scores, one of each for each person, best first."""


class WindowClassifier(Protocol):
    @property
    def features_used(self) -> int:
        """The shortest descriptor that it can read."""

    def scan(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The starts and scores of the windows that it accepts."""


def scan(pyramid: Pyramid, classifier: WindowClassifier) -> tuple[np.ndarray, np.ndarray]:
    """The boxes and scores of all accepted windows, before suppression."""
    boxes, scores = [np.empty((0, 4))], [np.empty(0)]
    for level in pyramid.levels():
        offsets = flat_offsets(pyramid.features, level.maps)
        starts, level_scores = classifier.scan(level.maps, offsets, level.grid)
        if len(starts):
            boxes.append(level.boxes(starts))
            scores.append(level_scores)
    return np.concatenate(boxes), np.concatenate(scores)
