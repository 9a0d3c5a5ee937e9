"""Windows for training: round people, at random, or wherever a detector goes wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from pedlab.datasets.scenes import Scene
from pedlab.errors import PedlabError
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import ASPECT, Features
from pedlab.parallel import thread_map

Proposer = Callable[[Pyramid, np.random.Generator], np.ndarray]
"""Gives candidate boxes in one image."""

_SMALLEST_PERSON = 0.75  # of the model's height; smaller people are too blurred when enlarged
_BACKGROUND_OVERLAP = 0.1


@dataclass(frozen=True, eq=False)
class Windows:
    positives: np.ndarray
    """(n, features) uint8"""
    negatives: np.ndarray


@dataclass(frozen=True)
class Jitter:
    """Extra copies of each person, moved and resized by up to these shares of their height."""

    copies: int = 0
    shift: float = 0.02
    resize: float = 0.04

    def __call__(self, boxes: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        copies = np.repeat(boxes, self.copies, axis=0)
        sizes = copies[:, 2:] * np.exp(rng.uniform(-self.resize, self.resize, (len(copies), 1)))
        moves = rng.uniform(-self.shift, self.shift, (len(copies), 2)) * copies[:, 3:]
        corners = copies[:, :2] + (copies[:, 2:] - sizes) / 2 + moves
        return np.vstack([boxes, np.hstack([corners, sizes])])


def sample_positives(
    scenes: Sequence[Scene],
    features: Features,
    jitter: Jitter,
    rng: np.random.Generator,
    threads: int = 1,
) -> np.ndarray:
    """Descriptors of every person who is tall enough, and of their mirror image."""

    def describe(task: tuple[Scene, np.random.Generator]) -> np.ndarray:
        scene, rng = task
        image, people = scene.read(), tall_people(scene, features)
        views = [(image, people)]
        if not scene.crop:
            mirrored = people.copy()
            mirrored[:, 0] = image.shape[1] - people[:, 0] - people[:, 2]
            views.append((image[:, ::-1], mirrored))
        return np.vstack([Pyramid(view, features).describe(jitter(at, rng)) for view, at in views])

    peopled = [scene for scene in scenes if len(tall_people(scene, features))]
    if not peopled:
        shortest = _SMALLEST_PERSON * features.window.person_height
        raise PedlabError(f"no training scene has a person of {shortest:.0f} px or more")
    tasks = zip(peopled, rng.spawn(len(peopled)), strict=True)
    return np.vstack(list(thread_map(describe, tasks, threads)))


def tall_people(scene: Scene, features: Features) -> np.ndarray:
    return scene.people[scene.people[:, 3] >= _SMALLEST_PERSON * features.window.person_height]


def sample_negatives(
    scenes: Sequence[Scene],
    features: Features,
    propose: Proposer,
    total: int,
    per_image: int,
    rng: np.random.Generator,
    threads: int = 1,
) -> np.ndarray:
    """Descriptors of up to `total` proposed boxes of background, from scenes in random order."""

    def describe(task: tuple[Scene, np.random.Generator]) -> np.ndarray:
        scene, rng = task
        pyramid = Pyramid(scene.read(), features)
        boxes = propose(pyramid, rng)
        return pyramid.describe(rng.permutation(boxes[is_background(boxes, scene)])[:per_image])

    usable = [scene for scene in scenes if scene.exhaustive]
    if not usable:
        raise PedlabError("no training scene can supply negatives: none has everybody boxed")
    shuffled = [usable[index] for index in rng.permutation(len(usable))]
    batches, found = [], 0
    for batch in thread_map(describe, zip(shuffled, rng.spawn(len(usable)), strict=True), threads):
        batches.append(batch)
        found += len(batch)
        if found >= total:
            break
    return np.vstack(batches)[:total]


def random_boxes(count: int) -> Proposer:
    """Propose boxes anywhere, with heights spread as a pyramid's windows are."""

    def propose(pyramid: Pyramid, rng: np.random.Generator) -> np.ndarray:
        image_size = np.array(pyramid.size[::-1])
        shortest = pyramid.features.window.person_height
        tallest = min(image_size[1], image_size[0] / ASPECT)
        if tallest < shortest:
            return np.empty((0, 4))
        heights = rng.uniform(tallest**-2.0, shortest**-2.0, (count, 1)) ** -0.5
        sizes = heights * [ASPECT, 1]
        return np.hstack([rng.random((count, 2)) * (image_size - sizes), sizes])

    return propose


def is_background(boxes: np.ndarray, scene: Scene) -> np.ndarray:
    """Which boxes are clear of every person and ignore region."""
    occupied = np.vstack([scene.people, scene.ignored])[None]
    ends = np.minimum(boxes[:, None, :2] + boxes[:, None, 2:], occupied[..., :2] + occupied[..., 2:])
    shared = (ends - np.maximum(boxes[:, None, :2], occupied[..., :2])).clip(0).prod(axis=2)
    return (shared <= _BACKGROUND_OVERLAP * boxes[:, 2:].prod(axis=1, keepdims=True)).all(axis=1)
