"""Training a close review on what a fast cascade finds."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Annotated, TypeVar

import numpy as np

from pedlab.core.parallel import thread_map
from pedlab.core.scenes import Scene
from pedlab.detection.box_regression import BoxRegression, moved, moves_between
from pedlab.detection.close_review import CloseReview, candidates
from pedlab.detection.detector import Detector
from pedlab.features.acf import Acf
from pedlab.features.blocks import Blocks
from pedlab.features.close_up import CloseUp
from pedlab.features.contrasts import Contrasts
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import STRIDE
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.parts import Count, Natural, NonEmpty, Part, Range, Share
from pedlab.training.augmentation import jittered, leaning, rephotographed
from pedlab.training.mining import BoostingLearner, mine_in_rounds, topped_up
from pedlab.training.sampling import (
    Windows,
    background_views,
    is_background,
    is_body_part,
    tall_people,
)
from pedlab.training.views import View, views_of

Result = TypeVar("Result")

_JITTER, _WIDE_JITTER = 0.018, 0.06
_ASTRAY = 10  # boxes round each person, for the regression
_REGRESSED_FEATURES = 2640  # HOG's, where they come first
_CANDIDATES = 40
_GUESSED_PARTS = 6
_MOST_PEOPLE, _MOST_VIEWS = 3000, 5000  # which bound the memory on a large data set
_SCENE_ZOOMS, _CROP_ZOOMS = (1, 1.6), (1.3, 2.7)


@dataclass(frozen=True)
class Reviewing(Part):
    """Rounds of mining, each through the training scenes at new zooms."""

    channels: Acf
    contrasts: Count
    blocks: tuple[Blocks, ...]
    learner: BoostingLearner
    bands: Annotated[tuple[tuple[Share, Share], ...], NonEmpty()]
    """From how far down the window to how far, 0..1. Each band gets trees of its own, so that
    somebody who is half hidden keeps the other half's score."""
    warm_up: tuple[Count, ...]
    """Trees in each round before the last; the last has the learner's own number."""
    copies: Natural
    """Jittered boxes round each person."""
    augmented_share: Share
    """Of those copies, and of the mined scenes, as another camera would show them."""
    upside_down_share: Share
    """Of the person-free scenes. They are new background that way up."""
    per_image: Annotated[int, Range(at_least=2)]
    """Negatives from one scene in one round, at most."""
    new_negatives: Count
    kept_negatives: Count

    def train(
        self,
        proposer: Detector,
        scenes: Sequence[Scene],
        rng: np.random.Generator,
        threads: int = 1,
    ) -> CloseReview:
        """A review of what `proposer` scans. `validation.tune` fits its weights afterwards."""
        cells = self.channels.height // STRIDE, self.channels.width // STRIDE
        close_up = CloseUp(self.channels, Contrasts.draw(self.contrasts, *cells, rng), self.blocks)
        peopled = self._peopled(scenes, rng)
        found = _each(partial(self._round_people, close_up), peopled, rng, threads)
        positives, astray, moves = map(np.vstack, zip(*found, strict=True))
        regression = BoxRegression.fit(astray, moves)
        del found, astray

        views = list(dict.fromkeys([*background_views(scenes), *peopled]))

        def fit(trees: int, X: np.ndarray, y: np.ndarray) -> CloseReview:
            return CloseReview(close_up, self._fit(trees, close_up, X, y, rng), regression)

        def mine(review: CloseReview | None, old: np.ndarray) -> np.ndarray:
            mistakes = partial(self._mistakes, proposer, close_up, review)
            mined = [views[index] for index in rng.permutation(len(views))[:_MOST_VIEWS]]
            new = _hardest(_each(mistakes, mined, rng, threads), self.new_negatives)
            return topped_up(old, new, self.kept_negatives, rng)

        fits = [partial(fit, trees) for trees in (*self.warm_up, self.learner.trees)]
        return mine_in_rounds(Windows(positives, mine(None, positives[:0])), fits, mine)[0]

    def _peopled(self, scenes: Sequence[Scene], rng: np.random.Generator) -> list[View]:
        views = views_of([scene for scene in scenes if len(tall_people(scene, self.channels))])
        views = [views[index] for index in rng.permutation(len(views))]
        people = np.cumsum([len(tall_people(view.scene, self.channels)) for view in views])
        return views[: np.searchsorted(people, _MOST_PEOPLE) + 1]

    def _fit(
        self, trees: int, close_up: CloseUp, X: np.ndarray, y: np.ndarray, rng: np.random.Generator
    ) -> BoostedTrees:
        """The mean of the bands' scores, as one ensemble."""
        learner, fitted = replace(self.learner, trees=math.ceil(trees / len(self.bands))), []
        for top, bottom in self.bands:
            (seen,) = np.nonzero((top <= close_up.depths) & (close_up.depths <= bottom))
            band = learner.fit(X.take(seen, axis=1), y, rng)
            features = seen[band.features].astype(np.int32)
            fitted.append((features, band.thresholds, band.leaves / len(self.bands)))
        return BoostedTrees(*map(np.vstack, zip(*fitted, strict=True)))

    def _round_people(
        self, close_up: CloseUp, view: View, rng: np.random.Generator
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Positives; and descriptors of boxes astray, with the moves that would put them right."""
        image, scene = view.open()
        people, pyramid = tall_people(scene, self.channels), Pyramid(image, self.channels)
        patches = [pyramid.patch(box) for box in people]
        for box in jittered(people.repeat(self.copies, axis=0), _JITTER, rng):
            patch = pyramid.patch(box)
            augmented = rng.random() < self.augmented_share
            patches.append(leaning(rephotographed(patch, rng), rng) if augmented else patch)
        targets = people.repeat(_ASTRAY, axis=0)
        boxes = jittered(targets, _WIDE_JITTER, rng)
        astray = close_up.describe([pyramid.patch(box) for box in boxes])[:, :_REGRESSED_FEATURES]
        return close_up.describe(patches), astray.copy(), moves_between(boxes, targets)

    def _mistakes(
        self,
        proposer: Detector,
        close_up: CloseUp,
        review: CloseReview | None,
        view: View,
        rng: np.random.Generator,
    ) -> tuple[np.ndarray, np.ndarray]:
        """Descriptors and scores of one view's hardest negatives, as either look meets them."""
        image, scene = view.zoomed(_CROP_ZOOMS if view.scene.crop else _SCENE_ZOOMS, rng).open()
        if rng.random() < self.augmented_share:
            image = rephotographed(image, rng)
        if not len(scene.people) + len(scene.ignored) and rng.random() < self.upside_down_share:
            image = np.ascontiguousarray(image[::-1])
        pyramid, boxes, scores = proposer.scan(image)
        pyramid, (boxes, scores) = pyramid.with_features(self.channels), candidates(boxes, scores)
        wrong = np.flatnonzero(_is_negative(boxes, scene))
        if review is None:
            worst = wrong[: self.per_image]
            return close_up.describe([pyramid.patch(box) for box in boxes[worst]]), scores[worst]
        boxes = np.vstack([boxes[wrong[:_CANDIDATES]], _guess_parts(scene, rng)])
        settled, scores = review.look(pyramid, boxes)
        worst = np.argsort(-scores, kind="stable")[: self.per_image // 2]
        boxes = np.vstack([boxes[worst], settled[worst]])
        X = close_up.describe([pyramid.patch(box) for box in boxes[_is_negative(boxes, scene)]])
        return X, review.trees.decision_function(X)


def _each(
    function: Callable[[View, np.random.Generator], Result],
    views: Sequence[View],
    rng: np.random.Generator,
    threads: int,
) -> list[Result]:
    tasks = zip(views, rng.spawn(len(views)), strict=True)
    return list(thread_map(lambda task: function(*task), tasks, threads))


def _hardest(found: list[tuple[np.ndarray, np.ndarray]], count: int) -> np.ndarray:
    scores = np.concatenate([scores for _, scores in found])
    least = np.sort(scores)[-count:].min(initial=np.inf)
    return np.vstack([X[scores >= least] for X, scores in found])


def _is_negative(boxes: np.ndarray, scene: Scene) -> np.ndarray:
    return is_body_part(boxes, scene) | (scene.exhaustive & is_background(boxes, scene))


def _guess_parts(scene: Scene, rng: np.random.Generator) -> np.ndarray:
    """Boxes on legs and torsos. The cascade has learnt to reject these people's, not others'."""
    if not len(scene.people):
        return scene.people
    people = rng.choice(scene.people, _GUESSED_PARTS)
    moves = rng.uniform([-0.08, -0.32, np.log(0.42)], [0.08, 0.32, np.log(0.66)], (len(people), 3))
    boxes = moved(people, moves)
    return boxes[is_body_part(boxes, scene)]
