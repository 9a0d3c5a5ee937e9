"""All that is needed to give one detector's boxes their probabilities."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pedlab.calibration.calibrator import checked_examples
from pedlab.calibration.height_platt import HeightPlatt
from pedlab.calibration.isotonic import Isotonic
from pedlab.calibration.platt import Platt
from pedlab.core.errors import PedlabError
from pedlab.evaluation.probabilities import are_probabilities
from pedlab.parts import Finite, Part, Positive

METHODS: dict[str, type[Platt | Isotonic | HeightPlatt]] = {
    "platt": Platt,
    "isotonic": Isotonic,
    "height": HeightPlatt,
}

_NEAREST_TO_CERTAIN = 1e-7  # the step of float32 below 1
_MANY = 20  # scores, which say more of their detector than a stray few


@dataclass(frozen=True, eq=False)
class Calibration(Part):
    """A calibrator that knows the scores which it was fitted on, and refuses very different ones.

    >>> calibration = Calibration.fit([0.6, 0.7, 0.8, 0.9], [False, True, False, True])
    >>> calibration.predict_proba([0.65, 0.85]).round(2).tolist()
    [0.4, 0.59]
    >>> calibration.predict_proba([0.1])  # doctest: +ELLIPSIS
    Traceback (most recent call last):
    pedlab.core.errors.PedlabError: the calibration was fitted on scores from 0.6 to 0.9, ...
    """

    curve: Platt | Isotonic | HeightPlatt
    on_logit: bool = False
    """The scores are 0..1, and the curve takes their logit."""
    height_scale: Positive = 1.0
    """The factor that boxes were shrunk by before fitting."""
    min_score: Finite | None = None
    """The conformal threshold, if one was asked for. It is for the caller to apply."""
    score_range: tuple[Finite, Finite] | None = None
    """The lowest and the highest score that it has seen. Without them, any score is taken."""

    @classmethod
    def fit(
        cls,
        scores: ArrayLike,
        hits: ArrayLike,
        heights: ArrayLike | None = None,
        method: str = "platt",
        on_logit: bool | None = None,
    ) -> "Calibration":
        """One of `METHODS`, by default on the scores' logit if they all lie in 0..1."""
        if method not in METHODS:
            raise PedlabError(f"unknown method {method!r}; choose from {', '.join(METHODS)}")
        score, hit = checked_examples(scores, hits, "a calibration")
        on_logit = are_probabilities(score) if on_logit is None else on_logit
        curve = METHODS[method].fit(_logit(score) if on_logit else score, hit, heights)
        return cls(curve, on_logit, score_range=(score.min(), score.max()))

    def predict_proba(self, scores: ArrayLike, heights: ArrayLike | None = None) -> np.ndarray:
        """(n,) probabilities. The `height` method needs the heights as detected, in pixels."""
        score = np.asarray(scores, dtype=float)
        height = None if heights is None else self.height_scale * np.asarray(heights, dtype=float)
        if not np.isfinite(score).all():
            raise PedlabError("scores must be finite numbers")
        probability = self.curve.predict_proba(_logit(score) if self.on_logit else score, height)
        if self.score_range and score.size and (cause := self._mismatch(score, height)):
            low, high = self.score_range
            raise PedlabError(
                f"the calibration was fitted on scores from {low:.3g} to {high:.3g}, but these run "
                f"from {score.min():.3g} to {score.max():.3g}; {cause}"
            )
        return probability

    def _mismatch(self, scores: np.ndarray, heights: np.ndarray | None) -> str:
        """Why these scores cannot be judged, if so. A few stragglers are to be expected."""
        low, high = self.score_range or (-np.inf, np.inf)
        span = high - low
        slack = span * (0.005 if scores.size >= _MANY else 0.5)
        unseen = scores < low - span / 10
        edge = np.full(np.count_nonzero(unseen), low)
        at_edge = self.curve.predict_proba(
            _logit(edge) if self.on_logit else edge, None if heights is None else heights[unseen]
        )
        # Below a cut-off the curve is a guess, unless it has already fallen to almost nothing.
        if (at_edge > 0.1).any() or np.mean(scores < low - slack) > 0.25:
            return "fit it on this detector's scores with the same cut-off, or drop the lower ones"
        squeezed = scores.size >= _MANY / 2 and span > 4 and are_probabilities(scores)
        if squeezed or np.mean(scores > high + slack) > 0.25:
            return "they look like another detector's, or like probabilities, so fit one for them"
        return ""


def most_uncertain(probabilities: np.ndarray, count: int) -> np.ndarray:
    """The rows of highest entropy, which are those nearest to one half."""
    return np.argsort(np.abs(probabilities - 0.5), kind="stable")[:count]


def _logit(scores: np.ndarray) -> np.ndarray:
    if not are_probabilities(scores):
        raise PedlabError("the calibration was fitted on scores in 0..1, and these are not")
    p = np.clip(scores, _NEAREST_TO_CERTAIN, 1 - _NEAREST_TO_CERTAIN)
    return np.log(p) - np.log1p(-p)
