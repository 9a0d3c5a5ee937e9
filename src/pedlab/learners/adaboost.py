"""AdaBoost, discrete and real."""

from dataclasses import dataclass

import numpy as np

from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.learners.boosting import Boosting, Variant
from pedlab.parts import PositiveShare


@dataclass(frozen=True)
class AdaBoost(Boosting):
    """Discrete AdaBoost as ACF trains it. Each leaf is +-log((1 - error) / error) / 2."""

    gini: bool = False
    """Split by Gini impurity, not by weighted error."""

    def fit(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> BoostedTrees:
        return self._boost(X, y, rng, Variant.DISCRETE, shrinkage=1, least_squares=self.gini)


@dataclass(frozen=True)
class RealAdaBoost(Boosting):
    """Each leaf is half the smoothed log-ratio of its class weights, times `shrinkage`."""

    shrinkage: PositiveShare = 0.5

    def fit(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> BoostedTrees:
        return self._boost(X, y, rng, Variant.REAL, self.shrinkage, least_squares=True)
