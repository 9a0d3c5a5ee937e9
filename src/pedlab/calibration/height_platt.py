"""Platt scaling that also uses box height, since small boxes are often wrong at any score."""

from dataclasses import astuple, dataclass

import numpy as np
from numpy.typing import ArrayLike

from pedlab.calibration.examples import checked_examples
from pedlab.calibration.platt import fit_logistic, sigmoid
from pedlab.core.errors import PedlabError


@dataclass(frozen=True)
class HeightPlatt:
    """p = 1 / (1 + exp(-(slope * score + height_slope * ln(height) + intercept)))"""

    slope: float
    height_slope: float
    intercept: float

    def __post_init__(self) -> None:
        if not np.isfinite(astuple(self)).all():
            raise PedlabError("Platt scaling needs finite slopes and a finite intercept")

    @classmethod
    def fit(cls, scores: ArrayLike, heights: ArrayLike, labels: ArrayLike) -> "HeightPlatt":
        score, hit = checked_examples(scores, labels, "Platt scaling")
        return cls(*fit_logistic([score, _log(heights)], hit))

    def predict_proba(self, scores: ArrayLike, heights: ArrayLike) -> np.ndarray:
        score = np.asarray(scores, dtype=float)
        return sigmoid(self.slope * score + self.height_slope * _log(heights) + self.intercept)


def _log(heights: ArrayLike) -> np.ndarray:
    return np.log(np.maximum(np.asarray(heights, dtype=float), 1))
