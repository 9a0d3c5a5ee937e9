"""Classifiers of byte matrices. Each has `fit(X, y, rng)`, which gives a model."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.learners.adaboost import AdaBoost, RealAdaBoost
    from pedlab.learners.boosted_trees import BoostedTrees
    from pedlab.learners.covariances import Linear, SquaredExponential
    from pedlab.learners.forest import Forest
    from pedlab.learners.gaussian_process import GaussianProcess, GpPosterior
    from pedlab.learners.logitboost import LogitBoost
    from pedlab.learners.model import Learner, Model
    from pedlab.learners.random_forest import ForestGrid, RandomForest
    from pedlab.learners.rvm import Rvm, RvmPosterior
    from pedlab.learners.svm import LinearSvm, Margin

__all__ = [
    "AdaBoost",
    "BoostedTrees",
    "Forest",
    "ForestGrid",
    "GaussianProcess",
    "GpPosterior",
    "Learner",
    "Linear",
    "LinearSvm",
    "LogitBoost",
    "Margin",
    "Model",
    "RandomForest",
    "RealAdaBoost",
    "Rvm",
    "RvmPosterior",
    "SquaredExponential",
]
__getattr__, __dir__ = lazy_exports(__name__)
