"""Training a review on what a fast cascade finds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from pedlab.core.parallel import thread_map
from pedlab.core.scenes import Scene
from pedlab.detection.box_regression import BoxRegression, moved, moves_between
from pedlab.detection.detector import Detector
from pedlab.detection.review_cascade import Look, ReviewCascade, grouped, ration
from pedlab.features.pyramid import Pyramid
from pedlab.parts import Count, Part, PositiveShare, Share
from pedlab.training.augmentation import jittered, rephotographed
from pedlab.training.collages import Collages
from pedlab.training.look_training import LookTraining
from pedlab.training.mining import topped_up
from pedlab.training.sampling import (
    Windows,
    background_views,
    is_background,
    is_misplaced,
    tall_people,
)
from pedlab.training.views import View, views_of

Result = TypeVar("Result")
Scored = tuple[np.ndarray, np.ndarray]  # descriptors, and how hard each is

_MOST_VIEWS = 5000  # a round, which bounds the time on a large data set
_MOST_PEOPLE = 3000  # in real scenes, which bounds the memory
_SMALLEST_PART = 36  # pixels
_ZOOMS = 0.7, 1.6
_DENSITIES = 3.0, 1.0  # more boxes than a review gives each look, so as to meet more mistakes


@dataclass(frozen=True)
class Reviewing(Part):
    """Rounds of mining for both looks at once, each through the scenes at new zooms."""

    collages: Collages
    coarse: LookTraining
    fine: LookTraining
    early_shares: tuple[PositiveShare, ...]
    """The share of its trees that a look has in each round before the last."""
    augmented_share: Share
    """Of the mined scenes, those that are as another camera would show them."""
    upside_down_share: Share
    """Of the mined scenes. That way up, even their people are background."""
    people_share: Share
    """Of the negatives, those from the collages and the partly boxed scenes."""
    per_image: Count
    """Negatives for each look from one scene in one round, at most; from a collage, twice that."""
    copies: Count = 3
    """Jittered boxes round each person in the real scenes."""

    def train(
        self,
        proposer: Detector,
        scenes: Sequence[Scene],
        rng: np.random.Generator,
        threads: int = 1,
    ) -> ReviewCascade:
        """A review of what `proposer` scans. `validation.tune` fits its weights afterwards."""
        collages = [View(scene, False) for scene in self.collages.make(scenes, rng)]
        peopled, each = _peopled(scenes, proposer, rng), partial(_each, rng=rng, threads=threads)
        round_people = each(partial(self._round_people, proposer), peopled * self.copies + collages)
        positives, regressions = zip(*map(_people_and_regression, round_people), strict=True)
        del round_people

        partly_boxed = [view for view in peopled if not (view.scene.crop or view.scene.exhaustive)]
        sources = [
            (background_views(scenes), 1 - self.people_share),
            ([*partly_boxed, *collages], self.people_share),
        ]
        sources = [(views, part) for views, part in sources if views and part]
        negatives, looks = [people[:0] for people in positives], list[Look]()
        for share in (*self.early_shares, 1):
            mistakes, looks = partial(self._mistakes, proposer, looks), []
            mined = [(each(mistakes, _some(views, rng)), part) for views, part in sources]
            for turn, training in enumerate((self.coarse, self.fine)):
                wanted, kept = training.new_negatives, training.kept_negatives
                new = [_hardest(found[turn], math.ceil(part * wanted)) for found, part in mined]
                negatives[turn] = topped_up(negatives[turn], np.vstack(new), kept, rng)
                trees = training.fit(Windows(positives[turn], negatives[turn]), share, rng)
                looks.append(Look(training.channels, trees, regressions[turn]))
            del mined, new
        return ReviewCascade(coarse=looks[0], fine=looks[1])

    def _round_people(
        self, proposer: Detector, view: View, rng: np.random.Generator
    ) -> list[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each look: positives; and boxes astray, with the moves that would put them right."""
        image, scene = view.open()
        people, pyramid = tall_people(scene, proposer.features), Pyramid(image, proposer.features)
        found = []
        for training in (self.coarse, self.fine):
            channels, astray = training.channels, jittered(people, training.astray, rng)
            boxes = np.vstack([jittered(people, training.jitter, rng), astray])
            near, far = np.split(channels.describe(pyramid, boxes), 2)
            found.append(
                (near.copy(), far[:, : channels.outline].copy(), moves_between(astray, people))
            )
        return found

    def _mistakes(
        self, proposer: Detector, looks: Sequence[Look], view: View, rng: np.random.Generator
    ) -> list[Scored]:
        """One view's hardest negatives for each look. At first, the scan's score stands in."""
        image, scene = self._varied(view, rng)
        pyramid, boxes, scores = proposer.scan(image)
        most, found = self.per_image * (1 if view.scene.exhaustive else 2), []
        for turn, training in enumerate((self.coarse, self.fine)):
            kept, guessed = grouped(0, boxes, scores)[0], _misplaced(scene, rng)
            kept = kept[: ration(turn, _DENSITIES[turn], pyramid, scores[kept])]
            boxes = np.vstack([boxes[kept], guessed])
            scores = np.r_[scores[kept], np.zeros(len(guessed))]
            negative = is_misplaced(boxes, scene) | scene.exhaustive & is_background(boxes, scene)
            columns = training.channels.columns(pyramid, boxes)
            if looks:
                boxes, scores = looks[turn].read(columns, boxes)
            (wrong,) = np.nonzero(negative)
            worst = wrong[np.argsort(-scores[wrong], kind="stable")[:most]]
            found.append((columns.T[worst], scores[worst]))
        return found

    def _varied(self, view: View, rng: np.random.Generator) -> tuple[np.ndarray, Scene]:
        image, scene = (view.zoomed(_ZOOMS, rng) if view.scene.exhaustive else view).open()
        if scene.exhaustive and rng.random() < self.augmented_share:
            image = rephotographed(image, rng)
        if rng.random() < self.upside_down_share:
            return np.ascontiguousarray(image[::-1]), Scene(scene.name, scene.read, scene.group)
        return image, scene


def _peopled(scenes: Sequence[Scene], proposer: Detector, rng: np.random.Generator) -> list[View]:
    tall = [scene for scene in scenes if len(tall_people(scene, proposer.features))]
    views = _some(views_of(tall), rng)
    people = np.cumsum([len(view.scene.people) for view in views])
    return views[: np.searchsorted(people, _MOST_PEOPLE) + 1]


def _some(views: Sequence[View], rng: np.random.Generator) -> list[View]:
    return [views[index] for index in rng.permutation(len(views))[:_MOST_VIEWS]]


def _each(
    function: Callable[[View, np.random.Generator], list[Result]],
    views: Sequence[View],
    rng: np.random.Generator,
    threads: int,
) -> list[Sequence[Result]]:
    """By look, and then by view."""
    tasks = zip(views, rng.spawn(len(views)), strict=True)
    return list(zip(*thread_map(lambda task: function(*task), tasks, threads), strict=True))


def _people_and_regression(
    found: Sequence[tuple[np.ndarray, np.ndarray, np.ndarray]],
) -> tuple[np.ndarray, BoxRegression]:
    people, astray, moves = map(np.vstack, zip(*found, strict=True))
    return people, BoxRegression.fit(astray, moves)


def _hardest(found: Sequence[Scored], count: int) -> np.ndarray:
    scores = np.concatenate([scores for _, scores in found])
    least = np.sort(scores)[-count:].min(initial=np.inf)
    return np.vstack([X[scores >= least] for X, scores in found])


def _misplaced(scene: Scene, rng: np.random.Generator) -> np.ndarray:
    """Boxes far too small and far too large. The cascade rejects these people's, not others'."""
    people = scene.people.repeat(2, axis=0)
    growth = rng.uniform(0.45, 0.9, len(people)) * np.resize([-1, 1], len(people))
    room = abs(np.expm1(growth)) / 2 + 0.03
    shifts = rng.uniform(-1, 1, (2, len(people))) * [0.25 * room, room]
    boxes = moved(people, np.column_stack([*shifts, growth]))
    return boxes[is_misplaced(boxes, scene) & (boxes[:, 3] > _SMALLEST_PART)]
