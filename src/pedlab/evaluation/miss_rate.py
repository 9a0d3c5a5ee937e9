"""Miss rate against false positives per image (FPPI), as the Caltech benchmark's `dbEval.m`."""

from math import isqrt

import numpy as np
import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.evaluation.bootstrap import ratio, running_counts
from pedlab.evaluation.matching import Matches


def lamr(matches: Matches) -> float:
    """The log-average miss rate, 0..1, at the points that the matches' rules name."""
    return float(
        weighted_lamr(matches.pool(np.zeros(len(matches.people), int)), np.ones((1, 1)))[0]
    )


def weighted_lamr(matches: Matches, weights: np.ndarray) -> np.ndarray:
    """The metric behind `lamr`, for `bootstrap.estimate`."""
    _require_people(matches)
    miss_rates = 1 - ratio(_found(matches, weights), (weights @ matches.people)[:, None])
    return np.exp(np.log(np.maximum(miss_rates, 1e-10)).mean(axis=1))


def highest_fppi(matches: Matches) -> float:
    """Where the curve ends. If that is below 1, a score cut-off may have raised the LAMR."""
    return float(np.count_nonzero(~matches.hit) / matches.images.sum())


def miss_rate_curve(matches: Matches) -> pd.DataFrame:
    """`score, fppi, miss_rate` at each step down of the curve, and at both of its ends."""
    _require_people(matches)
    curve = pd.DataFrame(
        {
            "score": np.append(np.inf, matches.score),
            "fppi": np.append(0, np.cumsum(~matches.hit)) / matches.images.sum(),
            "miss_rate": 1 - np.append(0, np.cumsum(matches.hit)) / matches.people.sum(),
        }
    )
    corner = np.append(True, matches.hit)
    corner[-1] = True
    return curve[corner].drop_duplicates("fppi", keep="last", ignore_index=True)


def _found(matches: Matches, weights: np.ndarray) -> np.ndarray:
    """(samples, points): the people found by each reference point.

    Counts at the starts of blocks of detections place each point; only its own block is walked.
    """
    # The first detection at or above a point is a false one, so it adds nobody to those below.
    within = np.less if matches.rules.read_above else np.less_equal
    images = (weights @ matches.images)[:, None]
    needed = _needed(matches, weights)
    block = isqrt(needed) + 1
    starts = np.arange(0, needed + 1, block)
    image, hit, false = (
        np.pad(each[:needed], (0, block)) for each in (matches.image, matches.hit, ~matches.hit)
    )
    hits_before, false_before = (running_counts(weights, image, of, starts) for of in (hit, false))
    sample = np.arange(len(weights))[:, None]
    found = np.empty((len(weights), len(matches.rules.fppi)))
    for column, point in enumerate(matches.rules.fppi):
        last = within(false_before / images, point).sum(axis=1, keepdims=True) - 1
        rows = starts[last] + np.arange(block)
        weight = weights[sample, image[rows]]
        fppi = (false_before[sample, last] + (weight * false[rows]).cumsum(axis=1)) / images
        more = (weight * (hit[rows] & within(fppi, point))).sum(axis=1)
        found[:, column] = hits_before[sample, last][:, 0] + more
    return found


def _needed(matches: Matches, weights: np.ndarray) -> int:
    """A number of detections that reaches past the last reference point in every sample."""
    allowed = matches.rules.fppi[-1] * (weights @ matches.images)
    needed = int(2 * matches.images.sum() + matches.people.sum())
    while needed < len(matches.hit):
        false = np.bincount(matches.image[:needed], ~matches.hit[:needed], weights.shape[1])
        if (weights @ false > allowed).all():
            return needed
        needed *= 2
    return len(matches.hit)


def _require_people(matches: Matches) -> None:
    if not matches.people.any():
        raise PedlabError("the scenes hold no people, so they have no miss rate")
