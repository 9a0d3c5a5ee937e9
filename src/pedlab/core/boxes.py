"""Boxes as (n, 4) rows of x, y, w, h."""

import numpy as np
from numpy.typing import ArrayLike

from pedlab.core.errors import PedlabError

ASPECT = 0.41
"""A standing person's width over their height (Dollár et al. 2012)."""

# Where each format keeps its first x and y and its second, and what that second pair means.
_FORMATS = {
    "xywh": ([0, 1, 2, 3], "size"),
    "xyxy": ([0, 1, 2, 3], "corner"),
    "cxcywh": ([0, 1, 2, 3], "size about the centre"),
    "yxyx": ([1, 0, 3, 2], "corner"),
    "xxyy": ([0, 2, 1, 3], "corner"),
    "yxhw": ([1, 0, 3, 2], "size"),
    "yxwh": ([1, 0, 2, 3], "size"),
    "xyhw": ([0, 1, 3, 2], "size"),
}
BOX_FORMATS = tuple(_FORMATS)


def to_xywh(boxes: np.ndarray, box_format: str) -> np.ndarray:
    """Convert (n, 4) boxes from one of `BOX_FORMATS`.

    >>> to_xywh(np.array([[10, 20, 40, 80]]), "xyxy").tolist()
    [[10, 20, 30, 60]]
    """
    if box_format not in _FORMATS:
        raise PedlabError(f"unknown box format {box_format!r}; use one of {', '.join(_FORMATS)}")
    if box_format == "xywh":
        return boxes
    order, meaning = _FORMATS[box_format]
    if meaning == "size":
        return boxes[:, order]
    return from_corners(boxes[:, order]) if meaning == "corner" else from_centres(boxes[:, order])


def are_shares(boxes: np.ndarray) -> bool:
    """Whether boxes are given as shares of their image. One may overhang it a little."""
    return bool(boxes.size and boxes.max() <= 1.5 and (boxes % 1).any())


def checked_boxes(rows: ArrayLike) -> np.ndarray:
    """The rows as an (n, 4) array, if they are finite and no size is negative."""
    boxes = np.asarray(rows, dtype=float)
    if boxes.size and boxes.shape[1:] != (4,):
        raise PedlabError("a box must be four numbers")
    boxes = boxes.reshape(-1, 4)
    if not (np.isfinite(boxes.sum()) and boxes[:, 2:].min(initial=0) >= 0):
        wrong = ~np.isfinite(boxes).all(axis=1) | (boxes[:, 2:] < 0).any(axis=1)
        raise PedlabError(
            f"the box {boxes[wrong.argmax()].tolist()} is not finite or has a negative size"
        )
    return boxes


def from_centres(boxes: np.ndarray) -> np.ndarray:
    """From rows of centre x, centre y, w, h."""
    return np.hstack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, 2:]])


def to_centres(boxes: np.ndarray) -> np.ndarray:
    """To rows of centre x, centre y, w, h."""
    return np.hstack([boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 2:]])


def from_corners(boxes: np.ndarray) -> np.ndarray:
    """From rows of left, top, right, bottom."""
    return np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]])


def by_image(boxes: np.ndarray, image: np.ndarray, images: int) -> list[np.ndarray]:
    """The boxes of each image 0, 1, ..., in their order."""
    ordered = boxes[np.argsort(image, kind="stable")]
    ends = np.cumsum(np.bincount(image, minlength=images)).tolist()
    return [ordered[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def box_round(points: ArrayLike) -> list[float]:
    """The x, y, w, h of the least box that holds points given as x, y, x, y, ..."""
    pairs = np.reshape(np.asarray(points, float), (-1, 2))
    return [*pairs.min(axis=0).tolist(), *np.ptp(pairs, axis=0).tolist()]


def areas(boxes: np.ndarray) -> np.ndarray:
    """(boxes, 1)"""
    return boxes[:, 2:].prod(axis=1, keepdims=True)


def shared_areas(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(boxes, others)"""
    ends = np.minimum(boxes[:, None, :2] + boxes[:, None, 2:], others[:, :2] + others[:, 2:])
    return (ends - np.maximum(boxes[:, None, :2], others[:, :2])).clip(0).prod(axis=2)


def ious(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """(boxes, others) intersections over unions."""
    shared = shared_areas(boxes, others)
    return shared / (areas(boxes) + areas(others).T - shared)


def cut(boxes: np.ndarray, size: ArrayLike) -> np.ndarray:
    """What lies of (n, 4) boxes within a frame of this width and height."""
    corners, ends = boxes[:, :2].clip(0, size), (boxes[:, :2] + boxes[:, 2:]).clip(0, size)
    return np.hstack([corners, ends - corners])
