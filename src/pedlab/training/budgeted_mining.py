"""Hard-negative mining for learners that can afford only a few thousand windows."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Annotated, Protocol

import numpy as np
from threadpoolctl import threadpool_limits

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene
from pedlab.detection.exact_scan import ExactScan, LatentModel
from pedlab.detection.scan import Suppression
from pedlab.detection.scored_windows import ScoredWindows
from pedlab.features.window import Features
from pedlab.parts import Count, Natural, Part, PositiveShare, Range
from pedlab.training.mining import mine_in_rounds
from pedlab.training.sampling import Proposer, Windows, sample_negatives

log = logging.getLogger(__name__)


class LatentLearner(Protocol):
    """A GP, an RVM or an SVM."""

    def fit(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> LatentModel:
        """From (n, features) uint8 windows, and (n,) labels that are true for a person."""


@dataclass(frozen=True)
class BudgetedMining(Part):
    """Start with a random part of the given windows, and add the hardest negatives in rounds."""

    learner: LatentLearner
    training_size: Count
    """Windows in the last fit."""
    positive_share: PositiveShare
    rounds: Natural
    new_negatives: Count
    """Added in each round, from the unused negatives and the model's own mistakes."""
    scenes: Count
    """Searched for mistakes in each round, as they are and mirrored."""
    per_image: Count
    floor: Annotated[float, Range(at_most=0)]
    """The lowest score that counts as a detection."""
    scout: LatentLearner | None = None
    """A cheaper learner for every fit but the last."""

    def check(self) -> None:
        if self.positive_share >= 1 - self.rounds * self.new_negatives / self.training_size:
            raise PedlabError(f"training_size leaves no room for the first negatives: {self}")

    def train(
        self,
        windows: Windows,
        scenes: Sequence[Scene],
        features: Features,
        suppression: Suppression,
        rng: np.random.Generator,
        threads: int = 1,
    ) -> tuple[ExactScan, Windows]:
        """The final scan, and the windows that it was trained on."""
        positives = rng.permutation(windows.positives)[
            : int(self.positive_share * self.training_size)
        ]
        first = self.training_size - len(positives) - self.rounds * self.new_negatives
        negatives, unused = np.split(rng.permutation(windows.negatives), [first])
        empty = [scene for scene in scenes if scene.exhaustive]

        def fit(learner: LatentLearner, X: np.ndarray, y: np.ndarray) -> ExactScan:
            model = learner.fit(X, y, rng)
            log.info("fitted %s", model.facts)
            return ExactScan.of(model, features, self.floor)

        def mine(scan: ExactScan, old: np.ndarray) -> np.ndarray:
            nonlocal unused
            searched = [empty[index] for index in rng.permutation(len(empty))[: self.scenes]]
            mistakes, most = _detections_of(scan, suppression), 4 * self.new_negatives
            new = sample_negatives(searched, features, mistakes, most, self.per_image, rng, threads)
            unused = np.vstack([unused, new])
            hardest_first = np.argsort(-scan.model.latent(unused), kind="stable")
            hardest, unused = np.split(unused[hardest_first], [self.new_negatives])
            return np.vstack([old, hardest])

        learners = [self.scout or self.learner] * self.rounds + [self.learner]
        fits = [partial(fit, learner) for learner in learners]
        with threadpool_limits(1):  # BLAS rounds differently on another number of threads
            return mine_in_rounds(Windows(positives, negatives), fits, mine)


def _detections_of(scan: ExactScan, suppression: Suppression) -> Proposer:
    return lambda pyramid, _: ScoredWindows.of(pyramid, scan).suppressed(suppression)[0]
