"""Platt scaling (Platt 1999), fitted by Newton's method with backtracking (Lin et al. 2007)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from pedlab.calibration.calibrator import checked_examples
from pedlab.parts import Finite, Part

_MANY = 1_000_000


@dataclass(frozen=True)
class Platt(Part):
    """p = 1 / (1 + exp(-(slope * score + intercept)))

    >>> platt = Platt.fit([1, 2, 3, 4], [False, True, False, True])
    >>> platt.predict_proba([1, 2.5, 4]).round(2).tolist()
    [0.35, 0.5, 0.65]
    """

    slope: Finite
    intercept: Finite

    @classmethod
    def fit(cls, scores: ArrayLike, hits: ArrayLike, heights: ArrayLike | None = None) -> "Platt":
        """Maximise the likelihood of (n,) hits: true or 1 for a person. Heights play no part."""
        score, hit = checked_examples(scores, hits, "Platt scaling")
        return cls(*fit_logistic([score], hit))

    def predict_proba(self, scores: ArrayLike, heights: ArrayLike | None = None) -> np.ndarray:
        """(n,) probabilities."""
        return sigmoid(self.slope * np.asarray(scores, dtype=float) + self.intercept)


def sigmoid(logit: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logit))


def smoothed_targets(hit: np.ndarray) -> np.ndarray:
    """Just short of 1 and 0, which keeps the slope finite when a score separates the classes."""
    hits, misses = np.count_nonzero(hit), np.count_nonzero(~hit)
    return np.where(hit, (hits + 1) / (hits + 2), 1 / (misses + 2))


def fit_logistic(variables: Sequence[np.ndarray], hit: np.ndarray) -> list[float]:
    """A slope for each (n,) variable, then the intercept."""
    target = smoothed_targets(hit)
    x = np.stack(variables)
    centre, spread = np.median(x, axis=1), np.ptp(x, axis=1)
    spread[spread == 0] = 1
    line = _newton(np.vstack([(x - centre[:, None]) / spread[:, None], np.ones(len(hit))]), target)
    slopes = line[:-1] / spread
    return [*slopes.tolist(), float(line[-1] - np.sum(slopes * centre))]


def _newton(terms: np.ndarray, target: np.ndarray) -> np.ndarray:
    """Sums avoid BLAS, whose rounding varies with the number of threads."""

    def logits(line: np.ndarray) -> np.ndarray:
        return np.einsum("i,in->n", line, terms)

    def loss(line: np.ndarray) -> float:
        logit = logits(line)
        return float(np.sum(np.logaddexp(0, logit) - target * logit))

    # A thinned copy of many examples comes close, which saves most passes over all of them.
    many = len(target) > _MANY
    line = _newton(terms[:, ::16].copy(), target[::16]) if many else np.zeros(len(terms))
    for _ in range(100):
        p = sigmoid(logits(line))
        gradient = (terms * (p - target)).sum(axis=1)
        hessian = np.einsum("in,jn,n->ij", terms, terms, p * (1 - p))
        step = np.linalg.lstsq(hessian, gradient)[0]
        if gradient @ step < 1e-12 * len(target):
            return line - step
        before = loss(line)
        while loss(line - step) > before:
            step /= 2
        line -= step
    return line
