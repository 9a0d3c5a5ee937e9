"""A user's scikit-learn-style classifier, on the windows that a soft cascade lets through.

Scoring every window through such an interface would take minutes an image.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.detection.soft_cascade import SoftCascade
from pedlab.parts import (
    Part,
    Shaped,
)
from pedlab.parts.plugins import instantiate


@dataclass(frozen=True)
class PluginClassifier(Part):
    """The class has `fit(X, y)`, and `decision_function` or `predict_proba`. X is in 0..1."""

    location: str
    options: str = "{}"

    def after(
        self, cascade: SoftCascade, positives: np.ndarray, negatives: np.ndarray, seed: int
    ) -> "Rescoring":
        """Fit it to (n, features) uint8 windows, to rescore what the cascade accepts."""
        return Rescoring(cascade, self, positives, negatives, seed)


@dataclass(frozen=True, eq=False)
class Rescoring(Part):
    """Only a pickle could hold any classifier, so this keeps its windows and fits it on opening."""

    cascade: SoftCascade
    classifier: PluginClassifier
    positives: Annotated[np.ndarray, Shaped(np.uint8, ("positives", "features"))]
    negatives: Annotated[np.ndarray, Shaped(np.uint8, ("negatives", "features"))]
    seed: int

    def check(self) -> None:
        if not any(hasattr(self._fitted, name) for name in ("decision_function", "predict_proba")):
            raise PedlabError(f"{self.classifier.location} has no way to score a window")

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the descriptors that it was fitted on."""
        return self.positives.shape[1:]

    @property
    def features_used(self) -> int:
        return max(self.cascade.features_used, self.positives.shape[1])

    def scan(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        starts, scores = self.cascade.scan(maps, offsets, grid)
        if not len(starts):
            return starts, scores
        X = maps.take(starts[:, None] + offsets) / np.float32(255)
        if hasattr(self._fitted, "decision_function"):
            return starts, self._fitted.decision_function(X)
        probability = np.clip(self._fitted.predict_proba(X)[:, 1].astype(float), 1e-12, 1 - 1e-12)
        return starts, np.log(probability / (1 - probability))

    @cached_property
    def _fitted(self) -> Any:
        model = instantiate(self.classifier.location, self.classifier.options, "fit")
        if getattr(model, "random_state", 0) is None:
            model.random_state = self.seed
        X = np.vstack([self.positives, self.negatives]) / np.float32(255)
        try:
            model.fit(X, (np.arange(len(X)) < len(self.positives)).astype(int))
        except ValueError as error:
            raise PedlabError(f"{self.classifier.location} cannot be fitted: {error}") from error
        return model
