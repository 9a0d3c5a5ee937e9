"""Platt scaling (Platt 1999), fitted by Newton's method with backtracking (Lin et al. 2007)."""

from dataclasses import dataclass
from math import isfinite

import numpy as np
from numpy.typing import ArrayLike

from pedlab.errors import PedlabError


@dataclass(frozen=True)
class Platt:
    """p = 1 / (1 + exp(-(slope * score + intercept)))"""

    slope: float
    intercept: float

    def __post_init__(self) -> None:
        if not (isfinite(self.slope) and isfinite(self.intercept)):
            raise PedlabError("Platt scaling needs a finite slope and intercept")

    @classmethod
    def fit(cls, scores: ArrayLike, labels: ArrayLike) -> "Platt":
        """Maximise the likelihood of the labels, where true or 1 means a person."""
        score, hit = np.asarray(scores, dtype=float), np.asarray(labels) > 0
        if score.ndim != 1 or score.shape != hit.shape or not np.isfinite(score).all():
            raise PedlabError("Platt scaling needs one finite score for each label")
        hits, misses = np.count_nonzero(hit), np.count_nonzero(~hit)
        if not hits or not misses:
            raise PedlabError(
                "Platt scaling needs both true and false detections, "
                f"but got {hits} true and {misses} false; calibrate on more scenes"
            )
        # Smoothed targets keep the slope finite when a score separates the classes.
        target = np.where(hit, (hits + 1) / (hits + 2), 1 / (misses + 2))
        centre, spread = np.median(score), np.ptp(score) or 1.0
        slope, intercept = _logistic_fit((score - centre) / spread, target)
        return cls(float(slope / spread), float(intercept - slope * centre / spread))

    def predict_proba(self, scores: ArrayLike) -> np.ndarray:
        return _sigmoid(self.slope * np.asarray(scores, dtype=float) + self.intercept)


def _sigmoid(logit: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logit))


def _logistic_fit(x: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Slope and intercept. Sums avoid BLAS, whose rounding varies with the number of threads."""

    def loss(line: np.ndarray) -> float:
        logit = line[0] * x + line[1]
        return float(np.sum(np.logaddexp(0, logit) - target * logit))

    terms = np.stack([x, np.ones_like(x)])
    line = np.zeros(2)
    for _ in range(100):
        p = _sigmoid(line[0] * x + line[1])
        gradient = (terms * (p - target)).sum(axis=1)
        hessian = np.einsum("in,jn,n->ij", terms, terms, p * (1 - p))
        step = np.linalg.lstsq(hessian, gradient)[0]
        if gradient @ step < 1e-12 * len(x):
            return line - step
        while loss(line - step) > loss(line):
            step /= 2
        line -= step
    return line
