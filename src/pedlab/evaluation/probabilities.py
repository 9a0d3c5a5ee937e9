"""How honest probabilities are. Each function of matches and weights is a bootstrap metric."""

import numpy as np
import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.evaluation.bootstrap import Estimate, ratio, sample_weights
from pedlab.evaluation.matching import Matches

BINS = 10


def brier_score(matches: Matches, weights: np.ndarray) -> np.ndarray:
    """The mean squared error of all detections' probabilities. Missed people do not count."""
    errors = (_probability(matches) - matches.hit) ** 2
    return ratio(_total(matches, weights, errors), _total(matches, weights, np.ones_like(errors)))


def introspective_mse(
    matches: Matches, weights: np.ndarray, count_missed: bool = True
) -> np.ndarray:
    """Eq. 4 of "Introspective Classification", which is twice a Brier score.

    It covers detections with p > 0.5, and each person whom they miss as label 1 at p = 0.
    That rewards overconfidence, so it is for comparing with the paper, never for fitting.
    """
    probability = _probability(matches)
    confident = probability > 0.5
    errors = _total(matches, weights, confident * (probability - matches.hit) ** 2)
    found = _total(matches, weights, confident & matches.hit)
    missed = weights @ matches.people - found if count_missed else 0
    return 2 * ratio(errors + missed, _total(matches, weights, confident) + missed)


def calibration_error(matches: Matches, weights: np.ndarray) -> np.ndarray:
    """The mean gap between a bin's probability and its precision, over detections with p >= 0.1."""
    detections, probability, hits = (total[:, 1:] for total in _bin_totals(matches, weights))
    return ratio(np.abs(probability - hits).sum(axis=1), detections.sum(axis=1))


def reliability_bins(matches: Matches, seed: int = 0) -> pd.DataFrame:
    """`bin, detections, probability, precision, low, high` for each occupied tenth of 0..1."""
    weights = sample_weights(len(matches.people), seed)
    detections, probability, hits = _bin_totals(matches, weights)
    low, high = np.transpose([Estimate(p[0], p[1:]).interval for p in ratio(hits, detections).T])
    bins = pd.DataFrame(
        {
            "bin": np.arange(BINS),
            "detections": detections[0].astype(int),
            "probability": ratio(probability[0], detections[0]),
            "precision": ratio(hits[0], detections[0]),
            "low": low,
            "high": high,
        }
    )
    return bins[bins["detections"] > 0].reset_index(drop=True)


def _bin_totals(matches: Matches, weights: np.ndarray) -> list[np.ndarray]:
    """Detections, their summed probability and their hits, each (samples, bins)."""
    probability = _probability(matches)
    cell = matches.image * BINS + np.digitize(probability, np.arange(1, BINS) / BINS)
    return [
        _sum_over_images(weights, np.bincount(cell, values, len(matches.people) * BINS))
        for values in (None, probability, matches.hit)
    ]


def _total(matches: Matches, weights: np.ndarray, values: np.ndarray) -> np.ndarray:
    return _sum_over_images(weights, np.bincount(matches.image, values, len(matches.people)))[:, 0]


def _sum_over_images(weights: np.ndarray, per_image: np.ndarray) -> np.ndarray:
    # Not `@`: BLAS may round differently on another number of threads.
    return np.einsum("si,ib->sb", weights, per_image.reshape(weights.shape[1], -1))


def _probability(matches: Matches) -> np.ndarray:
    probability = matches.probability
    if probability is None or not ((probability >= 0) & (probability <= 1)).all():
        raise PedlabError("this metric needs a probability between 0 and 1 for every detection")
    return probability
