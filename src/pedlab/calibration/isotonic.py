"""Isotonic regression (Zadrozny and Elkan 2002): the best rising curve, by least squares."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from pedlab.calibration.calibrator import checked_examples
from pedlab.core.errors import PedlabError
from pedlab.parts import NonEmpty, Part, Shaped

Knots = Annotated[np.ndarray, Shaped(float, ("knots",)), NonEmpty()]


@dataclass(frozen=True, eq=False)
class Isotonic(Part):
    """Straight lines between knots, and level beyond the outer ones.

    >>> Isotonic.fit([1, 2, 3, 4], [False, True, False, True]).predict_proba([0, 2.5, 9]).tolist()
    [0.0, 0.5, 1.0]
    """

    scores: Knots
    probabilities: Knots

    def check(self) -> None:
        steps = np.diff(self.probabilities, prepend=0, append=1)
        if (np.diff(self.scores) <= 0).any() or (steps < 0).any():
            raise PedlabError("an isotonic curve needs rising scores and probabilities in 0..1")

    @classmethod
    def fit(
        cls, scores: ArrayLike, hits: ArrayLike, heights: ArrayLike | None = None
    ) -> "Isotonic":
        """From (n,) scores and hits, where true or 1 means a person. Heights play no part."""
        from sklearn.isotonic import IsotonicRegression  # slow to import, and only fitting needs it

        curve = IsotonicRegression(y_min=0, y_max=1)
        curve.fit(*checked_examples(scores, hits, "Isotonic regression"))
        return cls(curve.X_thresholds_, curve.y_thresholds_)

    def predict_proba(self, scores: ArrayLike, heights: ArrayLike | None = None) -> np.ndarray:
        """(n,) probabilities."""
        return np.interp(np.asarray(scores, dtype=float), self.scores, self.probabilities)
