"""Learning a camera's view, and which heights occur where in it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.stats import theilslopes

from pedlab.adaptation.folds import spread
from pedlab.core.scenes import Scene
from pedlab.detection.camera import SAME_VIEW, Camera, likeness, sketch
from pedlab.detection.perspective import Perspective

_SKETCHED = 40  # frames
_MOST_BOXES = 1000  # the fit compares all pairs
_FEWEST_BOXES = 20
_FLATTEST = 1e-3
_SHORTEST, _TALLEST = 0.72, 1.25  # of the usual height; always allowed, whoever was labelled
_MARGIN = 1.1  # beyond the heights that were seen
_FARTHER = 0.7  # of the least height that was seen


def camera_of(scenes: Sequence[Scene]) -> Camera | None:
    """Their size and, if it stays the same, their view. Frames of several sizes have no camera."""
    images = (scene.read() for scene in spread(scenes, _SKETCHED))
    sizes, sketches = zip(*((image.shape[1::-1], sketch(image)) for image in images), strict=True)
    if len({*sizes}) > 1:
        return None
    view = np.mean(sketches, axis=0)
    is_fixed = np.percentile(likeness(np.array(sketches), view), 10) > 2 * SAME_VIEW
    return Camera(sizes[0], view if is_fixed else None)


def with_heights(camera: Camera, boxes: np.ndarray, min_height: float) -> Camera:
    """From a detector's (n, 4) boxes on people, and the least height that it looks for."""
    if len(boxes) < _FEWEST_BOXES:
        return camera
    boxes = boxes[:: -(-len(boxes) // _MOST_BOXES)]
    feet, heights = boxes[:, 1] + boxes[:, 3], boxes[:, 3]
    slope = max(theilslopes(heights, feet).slope if np.ptp(feet) else 0, _FLATTEST)
    intercept = np.median(heights - slope * feet)
    low, high = np.percentile(heights / np.maximum(intercept + slope * feet, 1), [1, 99])
    bounds = min(low / _MARGIN, _SHORTEST), max(high * _MARGIN, _TALLEST)
    return replace(
        camera,
        perspective=Perspective(intercept, slope, *bounds, nearest=np.percentile(feet, 99)),
        min_height=max(min_height, _FARTHER * np.percentile(heights, 1)),
    )
