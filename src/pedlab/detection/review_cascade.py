"""A second stage: a coarse look at many of a scan's windows, and fine looks at ever fewer."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from pedlab.core.boxes import ASPECT, cut, to_centres
from pedlab.core.errors import PedlabError
from pedlab.detection.box_regression import BoxRegression, moved
from pedlab.detection.column_trees import ColumnTrees
from pedlab.detection.nms import groups_of
from pedlab.features.pooled import PooledChannels
from pedlab.features.pyramid import Pyramid
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.parts import Count, Moderate, NonEmpty, Part, Range

EVIDENCE = "review", "coarse", "scan", "size"
"""A box's last score; the best coarse and scan scores of those merged in it; its height, 0..1."""

# Each has a value for the first look, the second, and any later one.
_SAME = 0.65, 0.75, 0.8  # the IoU past which boxes are one
_LIKELY_SCORES = 4.0, 1.0, 1.0  # which earn the look however large the crowd
_FEWEST = 64, 32, 16

_SHORTEST = 0.8  # of the people in the pyramid's finest level, as benchmarks allow
_BATCH = 256  # boxes described at once, which bounds the memory on a large image

Number = TypeVar("Number", int, float)
_Amount = Annotated[Moderate, Range(above=0)]


def weighted_sum(evidence: np.ndarray, weights: ArrayLike) -> np.ndarray:
    """The score of each row of (boxes, kinds) evidence. BLAS would round by the number of rows."""
    return (evidence * np.asarray(weights)).sum(axis=1)


def grouped(turn: int, boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Before a look, counted from 0: each group's best box, best first, and each box's group."""
    return groups_of(boxes, scores, _at(turn, _SAME))


def ration(
    turn: int,
    density: float,
    pyramid: Pyramid,
    scores: np.ndarray,
    fewest: tuple[int, ...] = _FEWEST,
) -> int:
    """How many of the groups, which have these scores, get that look."""
    likely = int(np.count_nonzero(scores > _at(turn, _LIKELY_SCORES)))
    squares = math.prod(pyramid.size) / pyramid.min_height**2
    return max(int(density * squares), _at(turn, fewest), likely)


def _at(turn: int, values: tuple[Number, ...]) -> Number:
    return values[min(turn, len(values) - 1)]


@dataclass(frozen=True, eq=False)
class Look(Part):
    """Scores boxes, as they are and in a mirror, and moves each onto its person."""

    channels: PooledChannels
    trees: BoostedTrees
    regression: BoxRegression | None = None

    def check(self) -> None:
        regressed = self.regression.weights.shape[1] if self.regression else 0
        if max(self.trees.features_used, regressed) > self.channels.length:
            raise PedlabError("the review reads features that its channels do not have")
        if self.regression and len(self.regression.bias) > 3:
            raise PedlabError("a look's regression cannot move widths")

    def __call__(self, pyramid: Pyramid, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Where the person in each of (n, 4) boxes seems to be, and the box's score."""
        batches = np.split(boxes, range(_BATCH, len(boxes), _BATCH))
        seen = [self.read(self.channels.columns(pyramid, few), few) for few in batches]
        return np.vstack([boxes for boxes, _ in seen]), np.hstack([scores for _, scores in seen])

    def read(self, columns: np.ndarray, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The same, from the `columns` that the channels give for these boxes."""
        if self.regression:
            boxes = moved(boxes, self.regression.moves(columns.T)[: len(boxes)])
        return boxes, self._both_ways(columns)[: len(boxes)]

    @cached_property
    def _both_ways(self) -> ColumnTrees:
        return ColumnTrees.of(self.trees, self.channels.mirror)


@dataclass(frozen=True, eq=False)
class ReviewCascade(Part):
    """After each look, boxes that now agree are merged, and only the best go on."""

    coarse: Look
    fine: Look
    densities: Annotated[tuple[_Amount, ...], NonEmpty()] = (1.5, 0.5, 0.25)
    """Boxes that get each look, for each square of the image as tall as the smallest people.

    The first look is the coarse one.
    """
    weights: tuple[Moderate, Moderate, Moderate, Moderate] = (1.0, 0.0, 0.0, 0.0)
    """Of each kind of `EVIDENCE` in the final score."""
    aspect: _Amount = ASPECT
    """The width of the final boxes over their height, before the frame cuts them."""
    fewest: Annotated[tuple[Count, ...], NonEmpty()] = _FEWEST
    """Boxes that get each look however small the image. The last number holds for later looks."""

    def __call__(
        self, pyramid: Pyramid, boxes: np.ndarray, scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        boxes, evidence = self.examine(pyramid, boxes, scores)
        return boxes, weighted_sum(evidence, self.weights)

    def without_regression(self) -> "ReviewCascade":
        coarse, fine = (replace(look, regression=None) for look in (self.coarse, self.fine))
        return replace(self, coarse=coarse, fine=fine)

    def with_looks_of(self, other: "ReviewCascade") -> "ReviewCascade":
        """These settings and weights, on what another review has learnt, say from more scenes."""
        joined = replace(self, coarse=other.coarse, fine=other.fine)
        return joined if self.fine.regression else joined.without_regression()

    def examine(
        self, pyramid: Pyramid, boxes: np.ndarray, scores: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """One box for each likely person, and a row of `EVIDENCE` for it."""
        if not len(boxes):
            return boxes, np.empty((0, len(EVIDENCE)))
        evidence = np.column_stack([scores, scores, scores])
        for turn, density in enumerate(self.densities):
            leaders, group = grouped(turn, boxes, evidence[:, 0])
            boxes, merged = boxes[leaders], evidence[leaders]
            for kind in (1, 2):
                np.maximum.at(merged[:, kind], group, evidence[:, kind])
            best = slice(ration(turn, density, pyramid, merged[:, 0], self.fewest))
            look = self.fine if turn else self.coarse
            boxes[best], merged[best, 0] = look(pyramid, boxes[best])
            if turn == 0:
                merged[:, 1] = merged[:, 0]
            # Those that had a fine look before keep its score, and the others are given up.
            boxes, evidence = (boxes, merged) if turn > 1 else (boxes[best], merged[best])
        size = np.maximum(1 - pyramid.features.window.person_height / boxes[:, 3], 0)
        return self._framed(pyramid, boxes, np.column_stack([evidence, size]))

    def _framed(
        self, pyramid: Pyramid, boxes: np.ndarray, evidence: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Those that are tall enough and whose centre is in the frame, cut to it."""
        centres, reach = to_centres(boxes)[:, :2], boxes[:, 3:] * [self.aspect / 2, 0.5]
        size, tall = pyramid.size[::-1], boxes[:, 3] >= _SHORTEST * pyramid.min_height
        kept = tall & ((centres > 0) & (centres < size)).all(axis=1)
        return cut(np.hstack([centres - reach, 2 * reach])[kept], size), evidence[kept]
