"""Data made for tracking, which boxes people even while others hide them."""

from dataclasses import dataclass

import numpy as np

from pedlab.core.scenes import Scene
from pedlab.datasets.splits import SplitReader
from pedlab.parts import Share

MAX_FRAMES = 1_000_000


@dataclass(frozen=True, kw_only=True)
class TrackReader(SplitReader):
    """The base of the readers of MOT and PETS."""

    min_visibility: Share = 0.65
    """In training scenes, people who are less visible become ignore regions."""

    def for_training(self, scene: Scene) -> Scene:
        """Whoever stands lower in the image is nearer to the camera."""
        starts, sizes = scene.people[:, :2], scene.people[:, 2:]
        ends = starts + sizes
        shared = np.minimum(ends[:, None], ends) - np.maximum(starts[:, None], starts)
        covered = shared.clip(0).prod(axis=2) * (ends[:, None, 1] < ends[:, 1])
        hidden = covered.max(axis=1, initial=0) > (1 - self.min_visibility) * sizes.prod(axis=1)
        ignored = np.vstack([scene.ignored, scene.people[hidden]])
        return scene.changed(people=scene.people[~hidden], ignored=ignored, visibility=None)
