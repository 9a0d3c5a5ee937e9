"""New samples from one sample's upper body and another's lower body (Eq. 1)."""

from math import isqrt

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.learners.matrices import check_labels
from pedlab.training.fairtrain.samples import Samples

SPARE_PARENTS = 4.0
"""For k children, the nearest misses make up this times √k parents."""
_FEW_PAIRS = 1_000_000
_MAX_REDRAWS = 100
_LEAST_ERROR = 1e-6  # a forest can be exactly right, and weights must be positive


def weighted_subset(weights: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Up to `count` sorted indices, drawn by weight without replacement (Efraimidis, Spirakis)."""
    if count >= len(weights):
        return np.arange(len(weights))
    return np.sort(np.argpartition(-weights / rng.exponential(size=len(weights)), count)[:count])


def splice(
    parents: Samples,
    count: int,
    rng: np.random.Generator,
    weights: np.ndarray | None = None,
    taken: Samples | None = None,
) -> Samples:
    """`count` distinct new samples from parents of one class, or as many as they can give.

    None is an original, a parent or in `taken`. Both parents are drawn by `weights`.
    """
    if len(np.unique(parents.labels)) != 1:
        raise PedlabError("splicing needs parents, all of one class")
    known = parents if taken is None else parents + taken
    uppers, upper_chances = _halves(parents.upper, weights)
    lowers, lower_chances = _halves(parents.lower, weights)

    def pairs(upper: np.ndarray, lower: np.ndarray) -> Samples:
        return Samples(upper, lower, np.full(len(upper), parents.labels[0]))

    def is_new(samples: Samples) -> np.ndarray:
        return (samples.upper != samples.lower) & ~samples.is_among(known)

    if len(uppers) * len(lowers) <= max(_FEW_PAIRS, 4 * (count + len(known))):
        # Redrawing duplicates would be slow here, or endless.
        every = pairs(np.repeat(uppers, len(lowers)), np.tile(lowers, len(uppers)))
        new = is_new(every)
        chances = np.outer(upper_chances, lower_chances).ravel()
        return every[new][weighted_subset(chances[new], count, rng)]

    children = parents[:0]
    for _ in range(_MAX_REDRAWS):
        drawn = pairs(
            rng.choice(uppers, count, p=upper_chances), rng.choice(lowers, count, p=lower_chances)
        )
        children += drawn[is_new(drawn)]
        children = children[np.sort(np.unique(children.keys, return_index=True)[1])]
        if len(children) >= count:
            break
    return children[:count]


def balance(samples: Samples, rng: np.random.Generator) -> Samples:
    """Splice the smaller class up to the larger; if it falls short, thin the larger (4.2, 5)."""
    check_labels(samples.labels, len(samples))
    smaller, larger = sorted([samples.positives, samples.negatives], key=len)
    smaller += splice(smaller, len(larger) - len(smaller), rng)
    return smaller + larger.at_most(len(smaller), rng)


def splice_mistakes(
    validation: Samples,
    confidences: np.ndarray,
    label: bool,
    count: int,
    training: Samples,
    rng: np.random.Generator,
    spare_parents: float = SPARE_PARENTS,
) -> Samples:
    """New samples of a class from its misclassified ones, drawn by the size of the error (4.3).

    Where under `spare_parents` * √`count` are wrong, the nearest misses are parents too.
    """
    members = np.flatnonzero(validation.labels == label)
    errors = np.abs(label - confidences[members].astype(float))
    enough = max(int(np.count_nonzero(errors > 0.5)), int(spare_parents * isqrt(count)) + 1)
    worst = np.argsort(-errors, kind="stable")[:enough]
    weights = np.maximum(errors[worst], _LEAST_ERROR)
    return splice(validation[members[worst]], count, rng, weights, taken=training + validation)


def _halves(rows: np.ndarray, weights: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """The distinct rows, and the chance of drawing each."""
    distinct, which = np.unique(rows, return_inverse=True)
    totals = np.bincount(which, weights)
    return distinct, totals / totals.sum()
