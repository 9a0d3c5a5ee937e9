"""Which boxes meet within their images, for all images at once."""

from itertools import pairwise

import numpy as np

_PAIRS_AT_ONCE = 1 << 16  # so that they stay in the processor's cache


def intersections(
    boxes: np.ndarray, image: np.ndarray, others: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The rows of `boxes` and of `others` that meet, in order, and the area that they share.

    Both are (n, 4) rows of x, y, w, h. `image` holds each box's image. `others` go image by image,
    and `counts` says how many each image has.
    """
    partners = counts[image]
    pairs_after = np.cumsum(partners)
    first = np.cumsum(counts) - counts
    starts = others.T[:2].copy()
    ends = starts + others.T[2:]
    cuts = np.searchsorted(pairs_after, np.arange(0, partners.sum(), _PAIRS_AT_ONCE), "right")
    found = [(np.empty(0, np.intp), np.empty(0, np.intp), np.empty(0))]
    for start, stop in pairwise([*np.unique(cuts), len(boxes)]):
        x, y, w, h = boxes[start:stop].T
        each = partners[start:stop]
        box = np.repeat(np.arange(len(each)), each)
        other = np.arange(len(box)) + (first[image[start:stop]] + each - np.cumsum(each))[box]
        width = np.minimum((x + w)[box], ends[0][other]) - np.maximum(x[box], starts[0][other])
        meet = np.flatnonzero(width > 0)
        box, other, width = box[meet], other[meet], width[meet]
        height = np.minimum((y + h)[box], ends[1][other]) - np.maximum(y[box], starts[1][other])
        meet = np.flatnonzero(height > 0)
        found.append((start + box[meet], other[meet], width[meet] * height[meet]))
    box, other, shared = map(np.concatenate, zip(*found, strict=True))
    return box, other, shared


def overlaps(
    boxes: np.ndarray, image: np.ndarray, others: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """As `intersections`, but with each pair's intersection over union."""
    box, other, shared = intersections(boxes, image, others, counts)
    area, other_area = boxes[:, 2] * boxes[:, 3], others[:, 2] * others[:, 3]
    return box, other, shared / (area[box] + other_area[other] - shared)


def reshaped(boxes: np.ndarray, aspect: float) -> np.ndarray:
    """(n, 4) boxes with the same centres and heights, and widths of `aspect` times the height."""
    x, y, width, height = boxes.T
    growth = aspect * height - width
    return np.column_stack([x - growth / 2, y, width + growth, height])
