"""LogitBoost (Friedman, Hastie and Tibshirani 2000)."""

from dataclasses import dataclass

import numpy as np

from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.learners.boosting import Boosting, Variant
from pedlab.parts import PositiveShare


@dataclass(frozen=True)
class LogitBoost(Boosting):
    """Each tree is a Newton step on the logistic loss, times `shrinkage`."""

    shrinkage: PositiveShare = 0.5

    def fit(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> BoostedTrees:
        return self._boost(X, y, rng, Variant.LOGIT, self.shrinkage, least_squares=True)
