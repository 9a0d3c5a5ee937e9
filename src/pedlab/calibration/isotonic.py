"""Isotonic regression (Zadrozny and Elkan 2002): the best rising curve, by least squares."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pedlab.calibration.examples import checked_examples
from pedlab.core.errors import PedlabError


@dataclass(frozen=True, eq=False)
class Isotonic:
    """Straight lines between knots, and level beyond the outer ones."""

    scores: np.ndarray
    probabilities: np.ndarray

    def __post_init__(self) -> None:
        x, p = self.scores, self.probabilities
        if not (
            x.ndim == 1
            and x.shape == p.shape
            and x.dtype == p.dtype == float
            and x.size
            and np.isfinite(x).all()
            and (np.diff(x) > 0).all()
            and (np.diff(p, prepend=0, append=1) >= 0).all()
        ):
            raise PedlabError("an isotonic curve needs rising scores and probabilities in 0..1")

    @classmethod
    def fit(cls, scores: ArrayLike, labels: ArrayLike) -> "Isotonic":
        """True or 1 means a person."""
        from sklearn.isotonic import IsotonicRegression  # slow to import, and only fitting needs it

        curve = IsotonicRegression(y_min=0, y_max=1)
        curve.fit(*checked_examples(scores, labels, "Isotonic regression"))
        return cls(curve.X_thresholds_, curve.y_thresholds_)

    def predict_proba(self, scores: ArrayLike) -> np.ndarray:
        return np.interp(np.asarray(scores, dtype=float), self.scores, self.probabilities)
