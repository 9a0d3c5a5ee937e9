"""Platt scaling (Platt 1999), fitted by Newton's method with backtracking (Lin et al. 2007)."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import isfinite

import numpy as np
from numpy.typing import ArrayLike

from pedlab.calibration.examples import checked_examples
from pedlab.core.errors import PedlabError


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
        score, hit = checked_examples(scores, labels, "Platt scaling")
        return cls(*fit_logistic([score], hit))

    def predict_proba(self, scores: ArrayLike) -> np.ndarray:
        return sigmoid(self.slope * np.asarray(scores, dtype=float) + self.intercept)


def sigmoid(logit: np.ndarray) -> np.ndarray:
    return np.exp(-np.logaddexp(0, -logit))


def fit_logistic(variables: Sequence[np.ndarray], hit: np.ndarray) -> list[float]:
    """A slope for each variable, then the intercept."""
    hits, misses = np.count_nonzero(hit), np.count_nonzero(~hit)
    # Smoothed targets keep the slope finite when a score separates the classes.
    target = np.where(hit, (hits + 1) / (hits + 2), 1 / (misses + 2))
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

    line = np.zeros(len(terms))
    for _ in range(100):
        p = sigmoid(logits(line))
        gradient = (terms * (p - target)).sum(axis=1)
        hessian = np.einsum("in,jn,n->ij", terms, terms, p * (1 - p))
        step = np.linalg.lstsq(hessian, gradient)[0]
        if gradient @ step < 1e-12 * len(target):
            return line - step
        while loss(line - step) > loss(line):
            step /= 2
        line -= step
    return line
