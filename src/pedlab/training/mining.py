"""Hard-negative mining: train, collect the mistakes on background, and train again."""

import logging
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

import numpy as np

from pedlab.core.scenes import Scene
from pedlab.detection.scan import Suppression, scan
from pedlab.detection.soft_cascade import SoftCascade
from pedlab.features.window import Features
from pedlab.learners.adaboost import AdaBoost, RealAdaBoost
from pedlab.learners.logitboost import LogitBoost
from pedlab.parts import Count, Moderate, Natural, Part
from pedlab.training.sampling import Proposer, Windows, sample_body_parts, sample_negatives

log = logging.getLogger(__name__)

BoostingLearner = AdaBoost | RealAdaBoost | LogitBoost
Model = TypeVar("Model")


def mine_in_rounds(
    windows: Windows,
    fits: Sequence[Callable[[np.ndarray, np.ndarray], Model]],
    mine: Callable[[Model, np.ndarray], np.ndarray],
) -> tuple[Model, Windows]:
    """The last model, and the windows that it was trained on.

    Each of `fits` takes `X` and `y` in its turn. Between two of them, `mine` takes the latest model
    and its (n, features) negatives, and gives the negatives for the next.
    """
    for turn, fit in enumerate(fits, 1):
        log.info(
            "fitting %d positives, %d negatives", len(windows.positives), len(windows.negatives)
        )
        model = fit(*windows.labelled())
        if turn < len(fits):
            windows = Windows(windows.positives, mine(model, windows.negatives))
    return model, windows


def topped_up(old: np.ndarray, new: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """All the new negatives, after as many random old ones as `size` leaves room for."""
    return np.vstack([old[rng.permutation(len(old))[: max(size - len(new), 0)]], new])


@dataclass(frozen=True)
class Mining(Part):
    """Rounds of boosting with ever more trees, as ACF is trained.

    >>> from pedlab.core.scenes import Scene
    >>> from pedlab.datasets.synthetic_streets import draw_street
    >>> from pedlab.detection import Detector, GreedyNms
    >>> from pedlab.features import Acf
    >>> from pedlab.training import random_boxes, sample_positives
    >>> rng, acf, nms = np.random.default_rng(0), Acf(), GreedyNms()
    >>> image, people = draw_street(rng, people=3)
    >>> scenes = [Scene("street", lambda: image, "street", people)]
    >>> negatives = sample_negatives(scenes, acf, random_boxes(25), 50, 25, rng)
    >>> windows = Windows(sample_positives(scenes, acf), negatives)
    >>> mining = Mining(AdaBoost(32), (4, 8), 50, 25, 100, 0, mining_drift=0, final_drift=0)
    >>> cascade, _ = mining.train(windows, scenes, acf, nms, rng)
    >>> len(Detector(acf, cascade, nms).detect(image)) > 0
    True
    """

    learner: BoostingLearner
    warm_up: tuple[Count, ...]
    """Trees in each round before the last; the last has the learner's own number."""
    new_negatives: Count
    """Mined in each round, with at most `per_image` from one image."""
    per_image: Count
    kept_negatives: Count
    """Old negatives are dropped at random to keep to this many."""
    body_parts: Natural
    """Further negatives in each round: mistakes on people's legs and torsos."""
    mining_drift: Moderate
    """The cascade's `drift` while it mines."""
    final_drift: Moderate

    def train(
        self,
        windows: Windows,
        scenes: Sequence[Scene],
        features: Features,
        suppression: Suppression,
        rng: np.random.Generator,
        threads: int = 1,
    ) -> tuple[SoftCascade, Windows]:
        """The final cascade, and the windows that it was trained on."""

        def fit(trees: int, drift: float, X: np.ndarray, y: np.ndarray) -> SoftCascade:
            return SoftCascade(replace(self.learner, trees=trees).fit(X, y, rng), drift)

        def mine(cascade: SoftCascade, old: np.ndarray) -> np.ndarray:
            mistakes = _detections_of(cascade, suppression)
            hard = sample_negatives(
                scenes, features, mistakes, self.new_negatives, self.per_image, rng, threads
            )
            if self.body_parts:
                windows_of = _detections_of(cascade, lambda boxes, scores: (boxes, scores))
                parts = sample_body_parts(
                    scenes, features, windows_of, self.body_parts, rng, threads
                )
                hard = np.vstack([hard, parts])
            return topped_up(old, hard, self.kept_negatives, rng)

        fits = [partial(fit, trees, self.mining_drift) for trees in self.warm_up]
        last = partial(fit, self.learner.trees, self.final_drift)
        return mine_in_rounds(windows, [*fits, last], mine)


def _detections_of(cascade: SoftCascade, suppression: Suppression) -> Proposer:
    return lambda pyramid, _: suppression(*scan(pyramid, cascade))[0]
