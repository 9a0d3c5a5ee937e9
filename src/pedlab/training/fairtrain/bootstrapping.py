"""Growing a training set from a classifier's mistakes on the validation set (section 4.3)."""

from dataclasses import dataclass

import numpy as np

from pedlab.learners.matrices import check_labels
from pedlab.learners.model import Learner
from pedlab.parts import Natural, NonNegative, Part
from pedlab.training.fairtrain.samples import Samples, SampleSpace, SetSize, Trained
from pedlab.training.fairtrain.splicing import SPARE_PARENTS, splice_mistakes


@dataclass(frozen=True, eq=False)
class Round(Trained):
    confidences: np.ndarray
    """On the validation set."""


@dataclass(frozen=True)
class Bootstrapping(Part):
    size: SetSize = 12_000
    """The training set grows to this, in equal steps."""
    rounds: Natural = 4
    generative: bool = True
    """Add splices of the mistakes, evening out the classes, and not the worst samples as such."""
    spare_parents: NonNegative = SPARE_PARENTS
    """For k splices, the nearest misses make up this times √k parents. 0 takes only mistakes."""

    def run(
        self,
        space: SampleSpace,
        learner: Learner,
        training: Samples,
        validation: Samples,
        rng: np.random.Generator,
    ) -> list[Round]:
        """The fit to `training`, then a fit after each addition. The last has the whole set."""
        check_labels(validation.labels, len(validation))
        training = training.at_most(self.size, rng)
        windows = space.column_major(validation)
        rounds = []
        for remaining in range(self.rounds, -1, -1):
            model = space.fit(learner, training, rng)
            confidences = model.confidence(model.decision_function(windows))
            rounds.append(Round(training, model, confidences))
            if remaining == 0 or len(training) == self.size:
                break
            count = (self.size - len(training)) // remaining
            if self.generative:
                training = self._with_splices(training, validation, confidences, count, rng)
            else:
                training += _worst_first(validation, confidences, training)[:count]
        return rounds

    def _with_splices(
        self,
        training: Samples,
        validation: Samples,
        confidences: np.ndarray,
        count: int,
        rng: np.random.Generator,
    ) -> Samples:
        short_of_half = (len(training) + count) // 2 - len(training.positives)
        positives = min(max(short_of_half, 0), count)
        for label, wanted in ((True, positives), (False, count - positives)):
            training += splice_mistakes(
                validation, confidences, label, wanted, training, rng, self.spare_parents
            )
        return training


def _worst_first(validation: Samples, confidences: np.ndarray, taken: Samples) -> Samples:
    ranked = validation[np.argsort(-np.abs(validation.labels - confidences), kind="stable")]
    return ranked[~ranked.is_among(taken)]
