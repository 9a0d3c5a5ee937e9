"""The cascade of rejectors (section 5), a stage at a time."""

from dataclasses import dataclass, field, replace
from typing import cast

import numpy as np

from pedlab.learners.adaboost import AdaBoost
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.parts import Count, Natural, NonNegative, Part, PositiveShare, Share
from pedlab.training.fairtrain.bootstrapping import Bootstrapping, Round
from pedlab.training.fairtrain.objectives import Objective
from pedlab.training.fairtrain.samples import Samples, SampleSpace, Sets, SetSize
from pedlab.training.fairtrain.splicing import balance


@dataclass(frozen=True, eq=False)
class Stage(Sets):
    """A rejector, and the sets that the next stage or the final classifier starts from."""

    rejector: BoostedTrees
    chosen_round: int
    score: float
    recall: float
    """The share of validation positives that pass."""
    negatives_seen: int
    negatives_passed: int
    negatives_spared: int
    """Rejected, but kept because too few passed."""


@dataclass(frozen=True)
class Cascade(Part):
    objective: Objective
    balanced: bool = True
    """False gives the paper's baseline: plain bootstrapping, and no splicing or rebalancing."""
    learner: AdaBoost = field(default_factory=lambda: AdaBoost(trees=256))
    added_trees: Natural = 64
    """Each stage has this many more than the one before."""
    training_size: SetSize = Bootstrapping.size
    rounds: Natural = Bootstrapping.rounds
    min_negatives: Count | None = None
    """A stage leaves halves of this many negative windows, sparing rejected ones if it must.

    By default it is the number of training positives, which the next stage has to match.
    """
    spare_parents: NonNegative = Bootstrapping.spare_parents
    least_recall: Share = 0
    """A rejector's threshold is lowered until this share of the validation positives pass."""
    most_dropped: PositiveShare = 1
    """It is also lowered until it drops no more than this share of the validation negatives."""

    def bootstrap(
        self, index: int, space: SampleSpace, sets: Sets, rng: np.random.Generator
    ) -> list[Round]:
        """Grow the training set to its full size, for the classifier after `index` rejectors."""
        learner = replace(self.learner, trees=self.learner.trees + index * self.added_trees)
        growth = Bootstrapping(self.training_size, self.rounds, self.balanced, self.spare_parents)
        return growth.run(space, learner, sets.training, sets.validation, rng)

    def train_stage(
        self, index: int, space: SampleSpace, sets: Sets, rng: np.random.Generator
    ) -> Stage:
        """Train rejector `index`, counted from 0, and pass on the negatives that it cannot reject.

        It is the bootstrapping round that the objective prefers, at the threshold that it prefers.
        """
        training, validation = sets.training, sets.validation
        rounds = self.bootstrap(index, space, sets, rng)
        labels = validation.labels
        tuned = [self._tuned(one, labels) for one in rounds]
        scores = [self.objective.score(confidences, labels) for _, confidences in tuned]
        chosen = len(scores) - 1 - int(np.argmax(scores[::-1]))  # on a tie, the most data
        rejector, confidences = tuned[chosen]

        people = training.positives
        negatives, hardness = validation.negatives, confidences[~labels]
        passed = hardness >= 0.5
        kept = passed | _hardest(negatives, hardness, self.min_negatives or len(people))
        left = validation.positives + negatives[kept]
        if self.balanced:
            left = balance(left, rng)
        return Stage(
            rejector=rejector,
            training=people + left.negatives.at_most(len(people), rng),
            validation=left,
            chosen_round=chosen,
            score=scores[chosen],
            recall=float(np.mean(confidences[labels] >= 0.5)),
            negatives_seen=len(negatives),
            negatives_passed=int(passed.sum()),
            negatives_spared=int(kept.sum() - passed.sum()),
        )

    def _tuned(self, fit: Round, labels: np.ndarray) -> tuple[BoostedTrees, np.ndarray]:
        """Move the objective's operating point to confidence 0.5."""
        model = cast(BoostedTrees, fit.model)
        point = self.objective.operating_point(fit.confidences, labels)
        if self.least_recall > 0:
            point = min(point, _passing(fit.confidences[labels], self.least_recall))
        if self.most_dropped < 1:
            point = min(point, _passing(fit.confidences[~labels], 1 - self.most_dropped))
        # Shifting a model widens the reach of its scores by the shift.
        confidences = 0.5 + (fit.confidences - point) / (1 + abs(2 * point - 1))
        return model.shifted(point), np.clip(confidences, 0, 1)


def _passing(confidences: np.ndarray, share: float) -> float:
    """The highest threshold that this share of the confidences reach."""
    return float(np.quantile(confidences, 1 - share, method="lower"))


def _hardest(samples: Samples, hardness: np.ndarray, count: int) -> np.ndarray:
    """Mark the hardest sample of each of the `count` hardest upper bodies, and lower bodies.

    The hardest samples as such would be splices of the same few windows.
    """
    order = np.argsort(-hardness, kind="stable")
    marked = np.zeros(len(samples), bool)
    for rows in (samples.upper, samples.lower):
        firsts = np.sort(np.unique(rows[order], return_index=True)[1])
        marked[order[firsts[:count]]] = True
    return marked
