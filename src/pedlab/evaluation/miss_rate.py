"""Miss rate against false positives per image (FPPI), as the Caltech benchmark's `dbEval.m`."""

import numpy as np
import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.evaluation.bootstrap import ratio
from pedlab.evaluation.matching import Matches

REFERENCE_FPPI = np.array([10 ** (quarter / 4) for quarter in range(-8, 1)])


def lamr(matches: Matches) -> float:
    """The log-average miss rate, 0..1."""
    return float(weighted_lamr(matches, np.ones((1, len(matches.people))))[0])


def weighted_lamr(matches: Matches, weights: np.ndarray) -> np.ndarray:
    """The metric behind `lamr`, for `bootstrap.estimate`."""
    _require_people(matches)
    hit_images = matches.image[matches.hit]
    false_images = _up_to_one_fppi(matches.image[~matches.hit], weights)
    hits_before_false = np.append(np.cumsum(matches.hit)[~matches.hit], len(hit_images))
    found = np.empty((len(weights), len(REFERENCE_FPPI)))
    for sample, weight in enumerate(weights):
        fppi = np.cumsum(weight[false_images]) / weight.sum()
        first_too_many = np.searchsorted(fppi, REFERENCE_FPPI, side="right")
        found[sample] = np.append(0, np.cumsum(weight[hit_images]))[
            hits_before_false[first_too_many]
        ]
    miss_rates = 1 - ratio(found, (weights @ matches.people)[:, None])
    return np.exp(np.log(np.maximum(miss_rates, 1e-10)).mean(axis=1))


def highest_fppi(matches: Matches) -> float:
    """Where the curve ends. If that is below 1, a score cut-off may have raised the LAMR."""
    return float(np.count_nonzero(~matches.hit) / len(matches.people))


def miss_rate_curve(matches: Matches) -> pd.DataFrame:
    """`score, fppi, miss_rate` at each step down of the curve, and at both of its ends."""
    _require_people(matches)
    curve = pd.DataFrame(
        {
            "score": np.append(np.inf, matches.score),
            "fppi": np.append(0, np.cumsum(~matches.hit)) / len(matches.people),
            "miss_rate": 1 - np.append(0, np.cumsum(matches.hit)) / matches.people.sum(),
        }
    )
    corner = np.append(True, matches.hit)
    corner[-1] = True
    return curve[corner].drop_duplicates("fppi", keep="last", ignore_index=True)


def _up_to_one_fppi(false_images: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Drop the false positives that lie past the last reference point in every sample."""
    images = weights.shape[1]
    needed = 2 * images
    while needed < len(false_images):
        per_image = np.bincount(false_images[:needed], minlength=images)
        if (weights @ per_image > weights.sum(axis=1)).all():
            break
        needed *= 2
    return false_images[:needed]


def _require_people(matches: Matches) -> None:
    if not matches.people.any():
        raise PedlabError("the scenes hold no people, so they have no miss rate")
