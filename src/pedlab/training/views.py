"""A training scene is seen twice: as it is, and in a mirror."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from pedlab.core.scenes import Scene


@dataclass(frozen=True)
class View:
    """A scene as training sees it. `zoom` enlarges or shrinks it."""

    scene: Scene
    mirrored: bool
    zoom: float = 1

    def zoomed(self, zooms: tuple[float, float], rng: np.random.Generator) -> "View":
        """By a factor that is log-uniform between these two."""
        return replace(self, zoom=np.exp(rng.uniform(*np.log(zooms))))

    def open(self) -> tuple[np.ndarray, Scene]:
        """The image, and the scene with its boxes where they lie in that image."""
        image, people, ignored = self.scene.read(), self.scene.people, self.scene.ignored
        if self.mirrored:
            image = cv2.flip(image, 1)
            people, ignored = _mirror(people, image.shape[1]), _mirror(ignored, image.shape[1])
        if self.zoom != 1:
            filtering = cv2.INTER_CUBIC if self.zoom > 1 else cv2.INTER_AREA
            image = cv2.resize(image, None, fx=self.zoom, fy=self.zoom, interpolation=filtering)
        return image, replace(self.scene, people=people * self.zoom, ignored=ignored * self.zoom)


def views_of(scenes: Sequence[Scene]) -> list[View]:
    """Crops come with their mirror images already."""
    return [
        View(scene, mirrored)
        for scene in scenes
        for mirrored in ((False,) if scene.crop else (False, True))
    ]


def with_zoomed_crops(
    views: Sequence[View], zooms: tuple[float, float], rng: np.random.Generator
) -> list[View]:
    """Each crop is zoomed at random, and whole scenes stay as they are."""
    return [view.zoomed(zooms, rng) if view.scene.crop else view for view in views]


def _mirror(boxes: np.ndarray, width: int) -> np.ndarray:
    return np.column_stack([width - boxes[:, 0] - boxes[:, 2], boxes[:, 1:]])
