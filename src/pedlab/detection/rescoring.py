"""A user's scikit-learn-style classifier, on the windows that a soft cascade lets through.

Scoring every window through such an interface would take minutes an image.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

import numpy as np

from pedlab.detection.soft_cascade import SoftCascade
from pedlab.learners.plugin import PluginLearner, PluginModel
from pedlab.parts import Part, Shaped


@dataclass(frozen=True)
class PluginClassifier(PluginLearner):
    """A user's learner, which can also follow a cascade."""

    def after(
        self, cascade: SoftCascade, positives: np.ndarray, negatives: np.ndarray, seed: int
    ) -> "Rescoring":
        """Fit it to (n, features) uint8 windows, to rescore what the cascade accepts."""
        return Rescoring(cascade, self, positives, negatives, seed)


@dataclass(frozen=True, eq=False)
class Rescoring(Part):
    """It keeps the windows that its classifier learns from, and fits it as it is built."""

    cascade: SoftCascade
    classifier: PluginClassifier
    positives: Annotated[np.ndarray, Shaped(np.uint8, ("positives", "features"))]
    negatives: Annotated[np.ndarray, Shaped(np.uint8, ("negatives", "features"))]
    seed: int

    def check(self) -> None:
        self._model.check()

    @property
    def shape(self) -> tuple[int, ...]:
        """Of the descriptors that it was fitted on."""
        return self.positives.shape[1:]

    @property
    def features_used(self) -> int:
        return max(self.cascade.features_used, self._model.features_used)

    def scan(
        self, maps: np.ndarray, offsets: np.ndarray, grid: tuple[int, int]
    ) -> tuple[np.ndarray, np.ndarray]:
        starts, _ = self.cascade.scan(maps, offsets, grid)
        return starts, self._model.score_at(maps.ravel(), starts, offsets)

    @cached_property
    def _model(self) -> PluginModel:
        X = np.vstack([self.positives, self.negatives])
        return PluginModel(self.classifier, X, np.arange(len(X)) < len(self.positives), self.seed)
