"""Boxes as (n, 4) rows of x, y, w, h."""

import numpy as np
from numpy.typing import ArrayLike

from pedlab.core.errors import PedlabError

ASPECT = 0.41
"""A standing person's width over their height (Dollár et al. 2012)."""


def checked_boxes(rows: ArrayLike) -> np.ndarray:
    boxes = np.asarray(rows, dtype=float)
    if boxes.size and boxes.shape[1:] != (4,):
        raise PedlabError("a box must be four numbers")
    boxes = boxes.reshape(-1, 4)
    wrong = ~np.isfinite(boxes).all(axis=1) | (boxes[:, 2:] < 0).any(axis=1)
    if wrong.any():
        raise PedlabError(
            f"the box {boxes[wrong][0].tolist()} is not finite or has a negative size"
        )
    return boxes


def from_centres(boxes: np.ndarray) -> np.ndarray:
    return np.hstack([boxes[:, :2] - boxes[:, 2:] / 2, boxes[:, 2:]])


def to_centres(boxes: np.ndarray) -> np.ndarray:
    return np.hstack([boxes[:, :2] + boxes[:, 2:] / 2, boxes[:, 2:]])


def from_corners(boxes: np.ndarray) -> np.ndarray:
    return np.hstack([boxes[:, :2], boxes[:, 2:] - boxes[:, :2]])


def by_image(boxes: np.ndarray, image: np.ndarray, images: int) -> list[np.ndarray]:
    """The boxes of each image 0, 1, ..., in their order."""
    ordered = boxes[np.argsort(image, kind="stable")]
    ends = np.cumsum(np.bincount(image, minlength=images)).tolist()
    return [ordered[start:end] for start, end in zip([0, *ends], ends, strict=False)]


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
