"""Windows for training: round people, at random, or wherever a detector goes wrong."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from pedlab.core.boxes import ASPECT, areas, ious, shared_areas, to_centres
from pedlab.core.errors import PedlabError
from pedlab.core.parallel import thread_map
from pedlab.core.scenes import Scene
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import Features
from pedlab.parts import Part, Shaped
from pedlab.training.views import View, views_of, with_zoomed_crops

Proposer = Callable[[Pyramid, np.random.Generator], np.ndarray]
"""Gives candidate boxes in one image."""

_SMALLEST_PERSON = 0.75  # of the model's height; smaller people are too blurred when enlarged
_BACKGROUND_OVERLAP = 0.1
_PART_COVER = 0.6
_PART_OVERLAP = 0.42  # safely under the 0.5 that makes a match
_MISPLACED_OVERLAP = 0.37
_CROP_ZOOMS = 1.4, 2.6


@dataclass(frozen=True, eq=False)
class Windows(Part):
    """Descriptors to train on."""

    positives: Annotated[np.ndarray, Shaped(np.uint8, ("positives", "features"))]
    negatives: Annotated[np.ndarray, Shaped(np.uint8, ("negatives", "features"))]

    def labelled(self) -> tuple[np.ndarray, np.ndarray]:
        """What a learner takes: (n, features) uint8 `X`, and `y`, which is true for a person."""
        X = np.vstack([self.positives, self.negatives])
        return X, np.arange(len(X)) < len(self.positives)


def sample_positives(
    scenes: Sequence[Scene],
    features: Features,
    threads: int = 1,
    vary: Callable[[np.ndarray], np.ndarray] = lambda boxes: boxes,
) -> np.ndarray:
    """(n, features) uint8: every person who is tall enough, and their mirror image.

    `vary` turns the (n, 4) boxes of a scene's people into the boxes to describe.
    """

    def describe(view: View) -> np.ndarray:
        image, scene = view.open()
        return Pyramid(image, features).describe(vary(tall_people(scene, features)))

    peopled = [scene for scene in scenes if len(tall_people(scene, features))]
    if not peopled:
        shortest = _SMALLEST_PERSON * features.window.person_height
        raise PedlabError(f"no training scene has a person of {shortest:.0f} px or more")
    return np.vstack(list(thread_map(describe, views_of(peopled), threads)))


def tall_people(scene: Scene, features: Features) -> np.ndarray:
    """The (n, 4) boxes of those with three quarters of the model's height, or more."""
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
    """(n, features) uint8: up to `total` proposed boxes of background, `per_image` a view."""
    views = background_views(scenes)
    return _sample(views, features, propose, is_background, total, per_image, rng, threads)


def sample_body_parts(
    scenes: Sequence[Scene],
    features: Features,
    propose: Proposer,
    total: int,
    rng: np.random.Generator,
    threads: int = 1,
) -> np.ndarray:
    """Descriptors of up to `total` proposed boxes on legs or torsos, one from each view.

    Person-free scenes never show these, and they are the most confident false positives.
    """
    views = people_views(scenes, rng)
    return _sample(views, features, propose, is_body_part, total, 1, rng, threads)


def people_views(scenes: Sequence[Scene], rng: np.random.Generator) -> list[View]:
    """Of the scenes with people. A crop is enlarged until its legs are as tall as the model."""
    views = views_of([scene for scene in scenes if len(scene.people)])
    return with_zoomed_crops(views, _CROP_ZOOMS, rng)


def background_views(scenes: Sequence[Scene]) -> list[View]:
    """Of the scenes in which everybody is boxed."""
    views = views_of([scene for scene in scenes if scene.exhaustive])
    if not views:
        raise PedlabError("no training scene can supply negatives: none has everybody boxed")
    return views


def _sample(
    views: Sequence[View],
    features: Features,
    propose: Proposer,
    is_negative: Callable[[np.ndarray, Scene], np.ndarray],
    total: int,
    per_image: int,
    rng: np.random.Generator,
    threads: int,
) -> np.ndarray:
    """Go through the views in random order, until there are enough."""

    def describe(task: tuple[View, np.random.Generator]) -> np.ndarray:
        view, rng = task
        image, scene = view.open()
        pyramid = Pyramid(image, features)
        boxes = propose(pyramid, rng)
        return pyramid.describe(rng.permutation(boxes[is_negative(boxes, scene)])[:per_image])

    shuffled = [views[index] for index in rng.permutation(len(views))]
    batches, found = [], 0
    for batch in thread_map(describe, zip(shuffled, rng.spawn(len(views)), strict=True), threads):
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
    return _clear_of(boxes, np.vstack([scene.people, scene.ignored]))


def is_body_part(boxes: np.ndarray, scene: Scene) -> np.ndarray:
    """Which boxes lie on a person, yet would match nobody."""
    on_person = (shared_areas(boxes, scene.people) > _PART_COVER * areas(boxes)).any(axis=1)
    unmatched = (ious(boxes, scene.people) < _PART_OVERLAP).all(axis=1)
    return on_person & unmatched & _clear_of(boxes, scene.ignored)


def is_misplaced(boxes: np.ndarray, scene: Scene) -> np.ndarray:
    """Which boxes are on a person, yet far too small, large, high or low to match anybody.

    A box beside a person is not among them, since it may be on a neighbour who has none.
    """
    people, overlaps = scene.people, ious(boxes, scene.people)
    aside = abs(to_centres(boxes)[:, :1] - to_centres(people)[:, 0])
    round_person = shared_areas(boxes, people) > _PART_COVER * areas(people).T
    on_person = ((aside < ASPECT / 2 * people[:, 3]) | round_person) & (overlaps > 0.05)
    unmatched = (overlaps < _MISPLACED_OVERLAP).all(axis=1)
    return on_person.any(axis=1) & unmatched & _clear_of(boxes, scene.ignored)


def _clear_of(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    return (shared_areas(boxes, others) <= _BACKGROUND_OVERLAP * areas(boxes)).all(axis=1)
