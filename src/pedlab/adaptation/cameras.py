"""Learning what a camera's frames look like, so as to know them again."""

from collections.abc import Sequence

import numpy as np

from pedlab.adaptation.folds import spread
from pedlab.core.scenes import Scene
from pedlab.detection.camera import SAME_VIEW, Camera, likeness, sketch

_SKETCHED = 40  # frames


def camera_of(scenes: Sequence[Scene]) -> Camera | None:
    """Their size and, if it stays the same, their view. Frames of several sizes have no camera."""
    images = (scene.read() for scene in spread(scenes, _SKETCHED))
    sizes, sketches = zip(*((image.shape[1::-1], sketch(image)) for image in images), strict=True)
    if len({*sizes}) > 1:
        return None
    view = np.mean(sketches, axis=0)
    is_fixed = np.percentile(likeness(np.array(sketches), view), 10) > 2 * SAME_VIEW
    return Camera(sizes[0], view if is_fixed else None)
