"""What a classifier is judged by on the validation set. Each is 0..1, and higher is better."""

from dataclasses import dataclass
from typing import Annotated, Protocol

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.learners.matrices import check_labels
from pedlab.parts import Part, Positive, Range, Share

_STEPS = 4096
_LEVELS = np.arange(_STEPS + 1) / _STEPS
_FPPI_POINTS = np.logspace(-2, 0, 9)


class Objective(Protocol):
    def score(self, confidences: np.ndarray, labels: np.ndarray) -> float: ...

    def operating_point(self, confidences: np.ndarray, labels: np.ndarray) -> float:
        """The confidence under which this objective would have windows rejected."""


@dataclass(frozen=True)
class Recall(Part):
    """Eq. 3: (TN * weight + TP) / (P + N), where a confidence under 0.5 says negative."""

    true_negative_weight: Share = 0.5

    def score(self, confidences: np.ndarray, labels: np.ndarray) -> float:
        return float(self._at_each_level(confidences, labels)[_STEPS // 2])

    def operating_point(self, confidences: np.ndarray, labels: np.ndarray) -> float:
        """The middle one of the thresholds that maximise Eq. 3."""
        scores = self._at_each_level(confidences, labels)
        best = np.flatnonzero(scores == scores.max())
        return float(_LEVELS[best[len(best) // 2]])

    def _at_each_level(self, confidences: np.ndarray, labels: np.ndarray) -> np.ndarray:
        negatives, positives = _histograms(confidences, labels)
        true_negatives = np.cumsum(negatives) - negatives
        true_positives = np.cumsum(positives[::-1])[::-1]
        return (true_negatives * self.true_negative_weight + true_positives) / len(labels)


@dataclass(frozen=True)
class WindowLamr(Part):
    """1 - the log-average miss rate of windows, at nine points from 0.01 to 1 FPPI."""

    negatives_per_image: Annotated[Positive, Range(above=1)] = 100
    """FPPI is this times the share of negatives that pass."""
    softness: Positive = 0.002
    """A miss fades in over this much confidence, so that flawless models still rank by margin."""

    def score(self, confidences: np.ndarray, labels: np.ndarray) -> float:
        negatives, positives = _histograms(confidences, labels)
        allowed = _FPPI_POINTS / self.negatives_per_image * negatives.sum()
        first_refused = _LEVELS[::-1][np.cumsum(negatives[::-1]).searchsorted(allowed, "right")]
        shortfall = first_refused[:, None] - _LEVELS
        missed = (1 + shortfall / np.sqrt(shortfall**2 + self.softness**2)) / 2
        miss_rates = (missed * positives).sum(axis=1) / positives.sum()
        return float(1 - np.exp(np.log(miss_rates).mean()))

    def operating_point(self, confidences: np.ndarray, labels: np.ndarray) -> float:
        """A ranking prefers no threshold, so the classifier keeps its own."""
        return 0.5


@dataclass(frozen=True)
class BalancedAccuracy(Part):
    """The mean of both classes' recalls, for data that are not windows."""

    def score(self, confidences: np.ndarray, labels: np.ndarray) -> float:
        is_right = (confidences >= 0.5) == labels
        return float(is_right[labels].mean() + is_right[~labels].mean()) / 2

    def operating_point(self, confidences: np.ndarray, labels: np.ndarray) -> float:
        return 0.5


def _histograms(confidences: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """How many negatives, and how many positives, lie from each level up to the next."""
    check_labels(labels, len(confidences))
    if not (confidences.min() >= 0 and confidences.max() <= 1):
        raise PedlabError("confidences must lie between 0 and 1")
    cells = (confidences * _STEPS).astype(np.intp) + labels * len(_LEVELS)
    return np.bincount(cells, minlength=2 * len(_LEVELS)).reshape(2, -1)
