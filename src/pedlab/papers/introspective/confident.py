"""Bootstrap metrics of the detections with p > 0.5, as "Introspective Classification" counts."""

import numpy as np
from scipy.special import entr

from pedlab.evaluation.bootstrap import ratio, total
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.probabilities import confident, probabilities


def entropy(p: np.ndarray) -> np.ndarray:
    """In bits, 0..1."""
    return (entr(p) + entr(1 - p)) / np.log(2)


def true_positives(matches: Matches, weights: np.ndarray) -> np.ndarray:
    return _total(matches, weights, matches.hit)


def false_positives(matches: Matches, weights: np.ndarray) -> np.ndarray:
    return _total(matches, weights, ~matches.hit)


def false_negatives(matches: Matches, weights: np.ndarray) -> np.ndarray:
    return weights @ matches.people - true_positives(matches, weights)


def precision(matches: Matches, weights: np.ndarray) -> np.ndarray:
    return ratio(true_positives(matches, weights), _total(matches, weights, 1))


def recall(matches: Matches, weights: np.ndarray) -> np.ndarray:
    return ratio(true_positives(matches, weights), weights @ matches.people)


def auc(matches: Matches, weights: np.ndarray, count_missed: bool = True) -> np.ndarray:
    """How often a person has a higher probability than a false positive; ties count half.

    A missed person has p = 0, so this never exceeds the recall.
    """
    kept = confident(matches)
    _, rank = np.unique(probabilities(kept), return_inverse=True)
    wins = np.empty(len(weights))
    for sample, weight in enumerate(weights):
        true, false = (np.bincount(rank, weight[kept.image] * of) for of in (kept.hit, ~kept.hit))
        wins[sample] = np.sum(true * (np.cumsum(false) - false / 2))
    people = weights @ matches.people if count_missed else true_positives(matches, weights)
    return ratio(wins, people * false_positives(matches, weights))


def false_positive_entropy(matches: Matches, weights: np.ndarray) -> np.ndarray:
    bits = _total(matches, weights, ~matches.hit * entropy(probabilities(matches)))
    return ratio(bits, false_positives(matches, weights))


def underconfidence(matches: Matches, weights: np.ndarray) -> np.ndarray:
    """Precision minus mean probability."""
    gap = _total(matches, weights, matches.hit - probabilities(matches))
    return ratio(gap, _total(matches, weights, 1))


def _total(matches: Matches, weights: np.ndarray, values: np.ndarray | int) -> np.ndarray:
    return total(matches, weights, values * (probabilities(matches) > 0.5))
