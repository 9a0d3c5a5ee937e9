"""Platt scaling that also uses box height, since small boxes are often wrong at any score."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pedlab.calibration.calibrator import checked_examples
from pedlab.calibration.platt import fit_logistic, sigmoid
from pedlab.core.errors import PedlabError
from pedlab.parts import Finite, Part


@dataclass(frozen=True)
class HeightPlatt(Part):
    """p = 1 / (1 + exp(-(slope * score + height_slope * ln(height) + intercept)))"""

    slope: Finite
    height_slope: Finite
    intercept: Finite

    @classmethod
    def fit(
        cls, scores: ArrayLike, hits: ArrayLike, heights: ArrayLike | None = None
    ) -> "HeightPlatt":
        """As `Platt.fit`, with the (n,) heights of the boxes in pixels."""
        score, hit = checked_examples(scores, hits, "Platt scaling")
        return cls(*fit_logistic([score, _log(heights, score)], hit))

    def predict_proba(self, scores: ArrayLike, heights: ArrayLike | None = None) -> np.ndarray:
        """(n,) probabilities."""
        score = np.asarray(scores, dtype=float)
        size = _log(heights, score)
        return sigmoid(self.slope * score + self.height_slope * size + self.intercept)


def _log(heights: ArrayLike | None, scores: np.ndarray) -> np.ndarray:
    height = np.asarray(heights, dtype=float)
    if height.shape != scores.shape or not np.isfinite(height).all():
        raise PedlabError("calibrating by height needs one finite height for each score")
    return np.log(np.maximum(height, 1))
