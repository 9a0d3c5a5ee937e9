"""Data made for tracking, which boxes people even while others hide them."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from pedlab.core.scenes import Count, Dataset, Scene
from pedlab.datasets.splits import SplitReader


@dataclass(frozen=True, kw_only=True)
class TrackReader(SplitReader):
    min_visibility: float = 0.65
    """In training scenes, people who are less visible become ignore regions."""

    def read(self, folder: Path) -> Dataset:
        dataset = super().read(folder)
        train = [self._ignore_hidden(scene) for scene in dataset.train]
        people = Count(sum(len(scene.people) for scene in train))
        return replace(dataset, train=train, counts={**dataset.counts, "training people": people})

    def _ignore_hidden(self, scene: Scene) -> Scene:
        """Whoever stands lower in the image is nearer to the camera."""
        starts, sizes = scene.people[:, :2], scene.people[:, 2:]
        ends = starts + sizes
        shared = np.minimum(ends[:, None], ends) - np.maximum(starts[:, None], starts)
        covered = shared.clip(0).prod(axis=2) * (ends[:, None, 1] < ends[:, 1])
        hidden = covered.max(axis=1, initial=0) > (1 - self.min_visibility) * sizes.prod(axis=1)
        ignored = np.vstack([scene.ignored, scene.people[hidden]])
        return replace(scene, people=scene.people[~hidden], ignored=ignored)
