"""One scan of some scenes, from which the detections under many settings follow."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pedlab.core.parallel import thread_map
from pedlab.core.scenes import Scene
from pedlab.detection.rejectors import Rejectors
from pedlab.detection.scan import Suppression
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import Features, flat_offsets


@dataclass(frozen=True, eq=False)
class Scanned:
    names: list[str]
    windows: list[tuple[np.ndarray, np.ndarray]]
    """In each scene, the survivors' boxes and every classifier's scores."""

    def detections(self, cascade: Rejectors, suppression: Suppression) -> pd.DataFrame:
        """What a scan would give. `cascade` has the same trees, and is at least as strict."""
        found = []
        for boxes, scores in self.windows:
            accepted, scores = cascade.accept(scores)
            found.append(np.column_stack(suppression(boxes[accepted], scores.astype(float))))
        images = np.repeat(np.arange(len(found)), [len(rows) for rows in found])
        table = pd.DataFrame(np.vstack(found), columns=[*"xywh", "score"])
        return table.assign(image=pd.Categorical.from_codes(images, self.names))


def scan_scenes(
    features: Features, cascades: Sequence[Rejectors], scenes: Sequence[Scene], threads: int = 1
) -> list[Scanned]:
    """For each cascade. They share the features, which take most of the time."""

    def scan(scene: Scene) -> list[tuple[np.ndarray, np.ndarray]]:
        boxes = [[np.empty((0, 4))] for _ in cascades]
        scores = [[np.empty((0, len(each.stages) + 1), np.float32)] for each in cascades]
        for level in Pyramid(scene.read(), features).levels():
            offsets = flat_offsets(features, level.maps)
            for index, cascade in enumerate(cascades):
                starts, found = cascade.all_scores(level.maps, offsets, level.grid)
                boxes[index].append(level.boxes(starts))
                scores[index].append(found)
        return list(zip(map(np.vstack, boxes), map(np.vstack, scores), strict=True))

    names = [scene.name for scene in scenes]
    by_cascade = zip(*thread_map(scan, scenes, threads), strict=True)
    return [Scanned(names, list(windows)) for windows in by_cascade]
