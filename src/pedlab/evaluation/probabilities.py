"""How honest probabilities are. Each function of matches and weights is a bootstrap metric."""

import numpy as np
import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.evaluation.bootstrap import Estimate, Resamples, ratio, total, weighted_sums
from pedlab.evaluation.matching import Matches

BINS = 10
ECE_FLOOR = 0.3
"""D-ECE and LaECE cover the detections from this probability up."""

_CUT_OFF = ECE_FLOOR + 0.05


def brier_score(matches: Matches, weights: np.ndarray) -> np.ndarray:
    """The mean squared error of all detections' probabilities. Missed people do not count."""
    errors = (probabilities(matches) - matches.hit) ** 2
    return ratio(total(matches, weights, errors), total(matches, weights))


def introspective_mse(
    matches: Matches, weights: np.ndarray, count_missed: bool = True
) -> np.ndarray:
    """Eq. 4 of "Introspective Classification", which is twice a Brier score.

    It covers detections with p > 0.5, and each person whom they miss as label 1 at p = 0.
    That rewards overconfidence, so it is for comparing with the paper, never for fitting.
    """
    kept = confident(matches)
    errors = total(kept, weights, (probabilities(kept) - kept.hit) ** 2)
    missed = weights @ kept.people - total(kept, weights, kept.hit) if count_missed else 0
    return 2 * ratio(errors + missed, total(kept, weights) + missed)


def calibration_error(matches: Matches, weights: np.ndarray) -> np.ndarray:
    """The mean gap between a bin's probability and its precision, over detections with p >= 0.1."""
    kept = matches.select(np.flatnonzero(probabilities(matches) >= 1 / BINS))
    detections, probability, hits = (each[:, 1:] for each in _tenths(kept, weights))
    return ratio(np.abs(probability - hits).sum(axis=1), detections.sum(axis=1))


def d_ece(matches: Matches, weights: np.ndarray) -> np.ndarray:
    """Detection expected calibration error (Küppers et al. 2020), by confidence alone.

    The mean gap between probability and precision in 10 bins, over detections with p >= 0.3.
    It is NaN for detections that are cut off above that.
    """
    return _expected_error(matches, weights, matches.hit, bins=10)


def laece(matches: Matches, weights: np.ndarray) -> np.ndarray:
    """Localisation-aware expected calibration error (Oksuz et al. 2023).

    As `d_ece`, but in 25 bins and against precision times IoU, so a loose box should be less sure.
    """
    if matches.iou is None:
        raise PedlabError("LaECE needs the IoU of every match")
    return _expected_error(matches, weights, matches.iou, bins=25)


def is_cut_off(matches: Matches) -> bool:
    """Whether the doubtful detections are absent, though people were missed.

    The sure ones that remain are nearly always right, which would pass for good calibration.
    """
    missed = np.count_nonzero(matches.hit) < matches.people.sum()
    return bool(missed and probabilities(matches).min(initial=1) > _CUT_OFF)


def reliability_bins(matches: Matches, seed: int = 0) -> pd.DataFrame:
    """`bin, detections, probability, precision, low, high` for each occupied tenth of 0..1."""
    resamples = Resamples.of(matches, seed)
    detections, probability, hits = _tenths(resamples.pool(matches), resamples.weights)
    bins = reliability_table(detections, probability, hits)
    bins.insert(1, "detections", detections[0].astype(int))
    return bins[bins["detections"] > 0].reset_index(drop=True)


def reliability_table(count: np.ndarray, probability: np.ndarray, hits: np.ndarray) -> pd.DataFrame:
    """`bin, probability, precision, low, high` from (samples, bins) sums."""
    precision = [Estimate.of(each) for each in ratio(hits, count).T]
    low, high = np.transpose([each.interval for each in precision])
    return pd.DataFrame(
        {
            "bin": np.arange(len(precision)),
            "probability": ratio(probability[0], count[0]),
            "precision": [each.value for each in precision],
            "low": low,
            "high": high,
        }
    )


def tenth(probability: np.ndarray) -> np.ndarray:
    """The bin of each probability, from 0 to 9."""
    return np.digitize(probability, np.arange(1, BINS) / BINS)


def confident(matches: Matches) -> Matches:
    """The detections with p > 0.5."""
    return matches.select(np.flatnonzero(probabilities(matches) > 0.5))


def probabilities(matches: Matches) -> np.ndarray:
    """Those of the matches, which must have them."""
    if matches.probability is None or not are_probabilities(matches.probability):
        raise PedlabError("this metric needs a probability between 0 and 1 for every detection")
    return matches.probability


def are_probabilities(scores: np.ndarray) -> bool:
    """Whether all lie in 0..1."""
    return bool(scores.min(initial=0) >= 0 and scores.max(initial=1) <= 1)


def _expected_error(
    matches: Matches, weights: np.ndarray, target: np.ndarray, bins: int
) -> np.ndarray:
    if is_cut_off(matches):
        return np.full(len(weights), np.nan)
    rows = np.flatnonzero(probabilities(matches) >= ECE_FLOOR)
    kept = matches.select(rows)
    probability = probabilities(kept)
    place = np.digitize(probability, np.linspace(0, 1, bins + 1)[1:-1], right=True)
    gaps = _binned(kept, weights, place, bins, probability - target[rows])
    return ratio(np.abs(gaps).sum(axis=1), total(kept, weights))


def _tenths(matches: Matches, weights: np.ndarray) -> list[np.ndarray]:
    """Detections, their summed probability and their hits, each (samples, bins)."""
    probability = probabilities(matches)
    place = tenth(probability)
    return [_binned(matches, weights, place, BINS, of) for of in (None, probability, matches.hit)]


def _binned(
    matches: Matches, weights: np.ndarray, place: np.ndarray, bins: int, values: np.ndarray | None
) -> np.ndarray:
    sums = np.bincount(matches.image * bins + place, values, len(matches.people) * bins)
    return weighted_sums(weights, sums)
