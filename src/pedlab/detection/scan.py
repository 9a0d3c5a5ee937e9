"""Slide a classifier over every level of an image's pyramid."""

from collections.abc import Iterator, Sequence
from typing import Protocol, runtime_checkable

import numpy as np

from pedlab.features.pyramid import Level, Pyramid
from pedlab.features.window import flat_offsets


class Suppression(Protocol):
    """Leaves one box where many overlap."""

    def __call__(self, boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From (n, 4) boxes and (n,) scores, one of each for each person, best first."""


class Review(Protocol):
    """A slower, closer look at the windows that the scan accepts."""

    def __call__(
        self, pyramid: Pyramid, boxes: np.ndarray, scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """From the (n, 4) boxes and (n,) scores of a pyramid's windows, fewer and better."""


class WindowClassifier(Protocol):
    """Scores windows where they lie in a level's maps."""

    @property
    def features_used(self) -> int:
        """The shortest descriptor that it can read."""

    @property
    def shape(self) -> tuple[int, ...] | None:
        """The only windows that it can read, if it reads them whole.

        Either their (channels, rows, columns), or the (features,) of their descriptors.
        """

    def scan(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        """The starts and scores of the windows that it accepts, in one level's `maps`.

        Feature f of the window at `start` is `maps.flat[start + offsets[f]]`. `grid` says how many
        windows fit down and across.
        """


@runtime_checkable
class ScansTogether(Protocol):
    """A classifier that is faster on all levels at once, and worth the memory."""

    def scan_together(self, levels: Sequence[np.ndarray]) -> list[tuple[np.ndarray, np.ndarray]]:
        """What `scan` gives for each level's maps."""


def scan_levels(
    pyramid: Pyramid, classifier: WindowClassifier
) -> Iterator[tuple[Level, tuple[np.ndarray, np.ndarray]]]:
    """Each level, with the starts and scores of its accepted windows."""
    if isinstance(classifier, ScansTogether):
        levels = list(pyramid.levels())
        yield from zip(
            levels, classifier.scan_together([each.maps for each in levels]), strict=True
        )
    else:
        for level in pyramid.levels():
            offsets = flat_offsets(pyramid.features, level.maps)
            yield level, classifier.scan(level.maps, offsets, level.grid)


def scan(pyramid: Pyramid, classifier: WindowClassifier) -> tuple[np.ndarray, np.ndarray]:
    """The (n, 4) boxes and (n,) scores of all accepted windows, before suppression."""
    boxes, scores = [np.empty((0, 4))], [np.empty(0)]
    for level, (starts, level_scores) in scan_levels(pyramid, classifier):
        if len(starts):
            boxes.append(level.boxes(starts))
            scores.append(level_scores)
    return np.concatenate(boxes), np.concatenate(scores)
