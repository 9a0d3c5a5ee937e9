"""Hard-negative mining: train, collect the mistakes on background, and train again."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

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


@dataclass(frozen=True)
class Mining(Part):
    """Rounds of boosting with ever more trees, as ACF is trained."""

    learner: BoostingLearner
    warm_up: tuple[Count, ...]
    """Trees in each round before the last; the last has the learner's own number."""
    new_negatives: Count
    per_image: Count
    kept_negatives: Count
    body_parts: Natural
    """Further negatives in each round: mistakes on people's legs and torsos."""
    mining_drift: Moderate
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
        for trees in self.warm_up:
            cascade = self._fit(windows, trees, self.mining_drift, rng)
            mistakes = _detections_of(cascade, suppression)
            hard = sample_negatives(
                scenes, features, mistakes, self.new_negatives, self.per_image, rng, threads
            )
            if self.body_parts:
                windows_of = _detections_of(cascade, lambda *every: every)
                parts = sample_body_parts(
                    scenes, features, windows_of, self.body_parts, rng, threads
                )
                hard = np.vstack([hard, parts])
            old = rng.permutation(windows.negatives)[: max(self.kept_negatives - len(hard), 0)]
            windows = Windows(windows.positives, np.vstack([old, hard]))
            log.info("mined %d hard negatives", len(hard))
        return self._fit(windows, self.learner.trees, self.final_drift, rng), windows

    def _fit(
        self, windows: Windows, trees: int, drift: float, rng: np.random.Generator
    ) -> SoftCascade:
        positives, negatives = len(windows.positives), len(windows.negatives)
        log.info("fitting %d trees to %d positives and %d negatives", trees, positives, negatives)
        X = np.vstack([windows.positives, windows.negatives])
        y = np.arange(len(X)) < positives
        return SoftCascade(replace(self.learner, trees=trees).fit(X, y, rng), drift)


def _detections_of(cascade: SoftCascade, suppression: Suppression) -> Proposer:
    return lambda pyramid, _: suppression(*scan(pyramid, cascade))[0]
