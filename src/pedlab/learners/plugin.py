"""A user's scikit-learn-style classifier as a learner."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.learners.model import Model
from pedlab.parts import Part, Shaped
from pedlab.parts.plugins import instantiate


@dataclass(frozen=True)
class PluginLearner(Part):
    """The class has `fit(X, y)`, and `decision_function` or `predict_proba`. X is in 0..1."""

    location: str
    options: str = "{}"

    def fit(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> "PluginModel":
        return PluginModel(self, X, y, int(rng.integers(2**31)))


@dataclass(frozen=True, eq=False)
class PluginModel(Part, Model):
    """Only a pickle could hold any classifier, so this keeps its windows and fits it on opening."""

    learner: PluginLearner
    X: Annotated[np.ndarray, Shaped(np.uint8, ("windows", "features"))]
    y: Annotated[np.ndarray, Shaped(np.bool_, ("windows",))]
    seed: int

    RUN = 4096

    def check(self) -> None:
        if not any(hasattr(self._fitted, name) for name in ("decision_function", "predict_proba")):
            raise PedlabError(f"{self.learner.location} has no way to score a window")

    @property
    def features_used(self) -> int:
        return self.X.shape[1]

    @property
    def tree_count(self) -> int:
        return 0

    def confidence(self, scores: np.ndarray) -> np.ndarray:
        return logistic(scores)

    def score_at(self, buffer: np.ndarray, starts: np.ndarray, offsets: np.ndarray) -> np.ndarray:
        scores, offsets = np.empty(len(starts)), offsets[: self.features_used]
        for first in range(0, len(starts), self.RUN):
            X = buffer.take(starts[first : first + self.RUN, None] + offsets)
            scores[first : first + self.RUN] = log_odds(self._fitted, X / np.float32(255))
        return scores

    @cached_property
    def _fitted(self) -> Any:
        estimator = instantiate(self.learner.location, self.learner.options, "fit")
        if getattr(estimator, "random_state", 0) is None:
            estimator.random_state = self.seed
        try:
            estimator.fit(np.ascontiguousarray(self.X) / np.float32(255), self.y.astype(int))
        except ValueError as error:
            raise PedlabError(f"{self.learner.location} cannot be fitted: {error}") from error
        return estimator


def log_odds(estimator: Any, X: np.ndarray) -> np.ndarray:
    """A fitted classifier's `decision_function`, or else the log-odds of its probability."""
    if hasattr(estimator, "decision_function"):
        return estimator.decision_function(X)
    probability = np.clip(estimator.predict_proba(X)[:, 1].astype(float), 1e-12, 1 - 1e-12)
    return np.log(probability / (1 - probability))


def logistic(scores: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(scores / 2)) / 2
