"""The steps that save time: learning how little of a camera's view needs a look."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.stats import theilslopes

from pedlab.adaptation.examples import Examples
from pedlab.adaptation.folds import Folds
from pedlab.adaptation.settings import Adapting
from pedlab.adaptation.trial import Trial
from pedlab.detection.camera import Camera
from pedlab.detection.detector import Detector
from pedlab.detection.perspective import Perspective
from pedlab.detection.review_cascade import ReviewCascade

_REGARDLESS_OF_SIZE = 1e-6  # a density so low that the fewest boxes always count
_MOST_BOXES = 1000  # the fit compares all pairs
_FEWEST_BOXES = 20
_FLATTEST = 1e-3
_SHORTEST, _TALLEST = 0.72, 1.25  # of the usual height; always allowed, whoever was labelled
_MARGIN = 1.1  # beyond the heights that were seen
_FARTHER, _NEARER = 0.7, 1.5  # of the least and the greatest height that were seen


def spared(
    settings: Adapting,
    fitted: Sequence[Detector],
    camera: Camera,
    examples: Examples,
    folds: Folds,
    trial: Trial,
) -> list[Detector]:
    """A fitted list, with the most of the steps for speed that the camera can bear."""

    def seen_through(cameras: Sequence[Camera]) -> list[Detector]:
        return [replace(d, camera=c) for d, c in zip(fitted, cameras, strict=True)]

    cameras, detector = [camera] * len(fitted), fitted[-1]
    plain, names, candidates = seen_through(cameras), [], {}
    if "heights by row" in settings.steps:
        cameras = folds.fit(
            "Learning heights by row",
            lambda _, frames: with_heights(camera, examples.on_people(frames), detector.shortest),
        )
        names += ["heights by row"]
        candidates[", ".join(names)] = seen_through(cameras)
    if "quicker search" in settings.steps and isinstance(detector.review, ReviewCascade):
        # The review moves boxes onto their people, and so makes up for the scales left out.
        densities = (_REGARDLESS_OF_SIZE,) * len(settings.reviewed)
        review = replace(detector.review, densities=densities, fewest=settings.reviewed)
        cameras = [replace(c, scale_step=settings.scale_step, review=review) for c in cameras]
        names += ["quicker search"]
        candidates[", ".join(names)] = seen_through(cameras)
    # A moving camera may yet come to places where these frames' economies would fail.
    is_fixed = camera.view is not None
    for name, candidate in reversed(candidates.items()):
        if trial.keeps(name, folds.detect(f"Trying {name}", candidate), for_speed=is_fixed):
            return candidate
    return plain


def with_heights(camera: Camera, boxes: np.ndarray, min_height: float) -> Camera:
    """From a detector's (n, 4) boxes on people, and the least height that it looks for."""
    if len(boxes) < _FEWEST_BOXES:
        return camera
    boxes = boxes[:: -(-len(boxes) // _MOST_BOXES)]
    feet, heights = boxes[:, 1] + boxes[:, 3], boxes[:, 3]
    slope = max(theilslopes(heights, feet).slope if np.ptp(feet) else 0, _FLATTEST)
    intercept = np.median(heights - slope * feet)
    low, high = np.percentile(heights / np.maximum(intercept + slope * feet, 1), [2, 98])
    bounds = min(low / _MARGIN, _SHORTEST), max(high * _MARGIN, _TALLEST)
    least, greatest = np.percentile(heights, [1, 99])
    most = max(_NEARER * greatest, _TALLEST * (intercept + slope * camera.size[1]))
    return replace(
        camera,
        perspective=Perspective(intercept, slope, *bounds, np.percentile(feet, 99), most),
        min_height=max(min_height, _FARTHER * least),
    )
