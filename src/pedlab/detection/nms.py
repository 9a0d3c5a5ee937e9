"""Non-maximum suppression: one box for each cluster of overlapping windows."""

from dataclasses import dataclass

import numpy as np

from pedlab.jit import kernel


@dataclass(frozen=True)
class GreedyNms:
    """A box is dropped if a better, kept one covers over `overlap` of the smaller of the two."""

    overlap: float = 0.65

    def __call__(self, boxes: np.ndarray, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(-scores, kind="stable")
        leaders = cluster(boxes[order], self.overlap, False)
        kept = order[leaders == np.arange(len(order))]
        return boxes[kept], scores[kept]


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
