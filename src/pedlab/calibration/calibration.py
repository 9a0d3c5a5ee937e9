"""All that is needed to give one detector's boxes their probabilities."""

from dataclasses import dataclass

import numpy as np

from pedlab.calibration.height_platt import HeightPlatt
from pedlab.calibration.isotonic import Isotonic
from pedlab.calibration.platt import Platt
from pedlab.core.errors import PedlabError

METHODS = ("platt", "isotonic", "height")

_NEAREST_TO_CERTAIN = 1e-7  # the step of float32 below 1


@dataclass(frozen=True, eq=False)
class Calibration:
    curve: Platt | Isotonic | HeightPlatt
    on_logit: bool = False
    """The scores are 0..1, and the curve takes their logit."""
    height_scale: float = 1.0
    """The factor that boxes were shrunk by before fitting."""
    min_score: float | None = None
    """The conformal threshold, if one was asked for."""

    def __post_init__(self) -> None:
        if not (0 < self.height_scale < np.inf and np.isfinite(self.min_score or 0)):
            raise PedlabError("height_scale must be positive, and it and min_score finite")

    @classmethod
    def fit(
        cls, method: str, scores: np.ndarray, heights: np.ndarray, hits: np.ndarray, on_logit: bool
    ) -> "Calibration":
        if method not in METHODS:
            raise PedlabError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
        x = _logit(scores) if on_logit else scores
        if method == "height":
            return cls(HeightPlatt.fit(x, heights, hits), on_logit)
        return cls(Platt.fit(x, hits) if method == "platt" else Isotonic.fit(x, hits), on_logit)

    def predict_proba(self, scores: np.ndarray, heights: np.ndarray) -> np.ndarray:
        x = _logit(scores) if self.on_logit else scores
        if isinstance(self.curve, HeightPlatt):
            return self.curve.predict_proba(x, heights)
        return self.curve.predict_proba(x)


def are_probabilities(scores: np.ndarray) -> bool:
    return bool(((scores >= 0) & (scores <= 1)).all())


def most_uncertain(probabilities: np.ndarray, count: int) -> np.ndarray:
    """The rows of highest entropy, which are those nearest to one half."""
    return np.argsort(np.abs(probabilities - 0.5), kind="stable")[:count]


def _logit(scores: np.ndarray) -> np.ndarray:
    if not are_probabilities(scores):
        raise PedlabError("the calibration was fitted on scores in 0..1, and these are not")
    p = np.clip(scores, _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN)
    return np.log(p) - np.log1p(-p)
