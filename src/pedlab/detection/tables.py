"""A detector's findings on many scenes."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from pedlab.core.parallel import thread_map
from pedlab.core.scenes import Scene
from pedlab.detection.detector import Detector

if TYPE_CHECKING:
    import pandas as pd


def detect_each(
    detector: Detector, scenes: Sequence[Scene], threads: int = 1
) -> Iterator[tuple[str, np.recarray]]:
    """Each scene's name and what `Detector.detect` finds in it, in the scenes' order."""
    return thread_map(lambda scene: (scene.name, detector.detect(scene.read())), scenes, threads)


def detect_scenes(detector: Detector, scenes: Sequence[Scene], threads: int = 1) -> "pd.DataFrame":
    """`image, x, y, w, h, score, probability` rows: the scene's name, and the box in pixels."""
    import pandas as pd  # slow to import, and `detect_each` does without it

    names, found = zip(*detect_each(detector, scenes, threads), strict=True)
    table = pd.DataFrame(np.concatenate(found))
    table.insert(0, "image", np.repeat(names, [len(each) for each in found]))
    return table
