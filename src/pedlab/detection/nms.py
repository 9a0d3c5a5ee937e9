"""Non-maximum suppression: one box for each cluster of overlapping windows."""

from dataclasses import dataclass

import numpy as np

from pedlab.native.jit import kernel
from pedlab.parts import Count, Moderate, Overlap, Part


@dataclass(frozen=True)
class GreedyNms(Part):
    """A box is dropped if a better, kept one covers over `overlap` of the smaller of the two."""

    overlap: Overlap = 0.65
    merge: Overlap = 1.0
    """First, boxes whose IoU with a better one is over this become their score-weighted mean."""

    def __call__(self, boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        boxes, scores = best_first(boxes, scores)
        if self.merge < 1:
            leaders = cluster(boxes, self.merge, True)
            boxes, scores = _means(boxes, scores, leaders, np.maximum(scores, 1))
        kept = ~follows(boxes, self.overlap, False)
        return boxes[kept], scores[kept]


@dataclass(frozen=True)
class ThresholdNms(Part):
    """FairTrain's t-NMS: group boxes by overlap, and average each group's `best` few."""

    overlap: Overlap = 0.6
    best: Count = 3
    of_union: bool = False
    """Measure overlap against the union of two boxes, not against the smaller one."""
    mean_score: bool = False
    """Score a group by the mean of its `best` few, not by the best alone."""
    height_weight: Moderate = 0.0
    """First add this times ln(height) to each score.

    A pyramid has windows in proportion to 1 / height², and people's sizes are far more even.
    """
    then: GreedyNms | None = None
    """Suppresses the groups' boxes. Groups by union leave body parts within people."""

    def __call__(self, boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if self.height_weight:
            scores = scores + self.height_weight * np.log(boxes[:, 3])
        boxes, scores = best_first(boxes, scores)
        leaders = cluster(boxes, self.overlap, self.of_union)
        order = np.argsort(leaders, kind="stable")
        rank = np.empty(len(order), int)
        rank[order] = np.arange(len(order)) - np.searchsorted(leaders[order], leaders[order])
        means, tops = _means(np.column_stack([boxes, scores]), scores, leaders, rank < self.best)
        groups = best_first(means[:, :4], means[:, 4] if self.mean_score else tops)
        return self.then(*groups) if self.then else groups


def best_first(boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    order = np.argsort(-scores, kind="stable")
    return boxes[order], scores[order]


def follows(boxes: np.ndarray, overlap: float, of_union: bool) -> np.ndarray:
    """For boxes sorted best first, which of them overlap a leader."""
    return cluster(boxes, overlap, of_union) != np.arange(len(boxes))


def groups_of(
    boxes: np.ndarray, scores: np.ndarray, overlap: float
) -> tuple[np.ndarray, np.ndarray]:
    """The best box of each group that overlaps by this IoU, best first; and each box's group."""
    order = np.argsort(-scores, kind="stable")
    leaders = cluster(boxes[order], overlap, True)
    leads, group = leaders == np.arange(len(order)), np.empty_like(order)
    group[order] = np.cumsum(leads)[leaders] - 1
    return order[leads], group


def _means(
    boxes: np.ndarray, scores: np.ndarray, leaders: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Each cluster's weighted mean box, with its leader's score."""
    kept = np.flatnonzero(leaders == np.arange(len(leaders)))
    sums = np.column_stack([np.bincount(leaders, weights * side)[kept] for side in boxes.T])
    return sums / np.bincount(leaders, weights)[kept, None], scores[kept]


@kernel
def cluster(boxes: np.ndarray, overlap: float, of_union: bool) -> np.ndarray:
    """For boxes sorted best first, the first leader that each overlaps; a leader is its own."""
    leaders = np.empty(len(boxes), np.int64)
    kept = np.empty(len(boxes), np.int64)
    left, top, right, bottom, area = np.empty((5, len(boxes)))
    count = 0
    for i in range(len(boxes)):
        x, y, w, h = boxes[i, 0], boxes[i, 1], boxes[i, 2], boxes[i, 3]
        first = count
        for k in range(count):
            across = max(min(x + w, right[k]) - max(x, left[k]), 0.0)
            shared = across * (min(y + h, bottom[k]) - max(y, top[k]))
            whole = w * h + area[k] - shared if of_union else min(w * h, area[k])
            first = min(first, k if shared > overlap * whole else count)
        if first == count:
            left[count], top[count], right[count], bottom[count] = x, y, x + w, y + h
            area[count], kept[count] = w * h, i
            count += 1
        leaders[i] = kept[first]
    return leaders
