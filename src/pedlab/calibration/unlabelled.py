"""Platt scaling on scenes where some people have no box, as in INRIA.

There a detection that matches no box may still be a person. Calling it false would make every
probability too low, so the share of people with a box is fitted too (Elkan and Noto 2008).
"""

import numpy as np
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from pedlab.calibration.platt import Platt, sigmoid

_LEAST_LABELLED = 0.5


def fit_despite_unlabelled(scores: ArrayLike, labels: ArrayLike) -> tuple[Platt, float]:
    """P(person | score), and the labelled share c, by the likelihood of P(match) = c P(person)."""
    plain = Platt.fit(scores, labels)
    logit = plain.slope * np.asarray(scores, dtype=float) + plain.intercept
    hit = np.asarray(labels) > 0
    target = np.where(hit, (hit.sum() + 1) / (hit.sum() + 2), 1 / ((~hit).sum() + 2))

    def loss(parameters: np.ndarray) -> float:
        gain, shift, share = parameters
        matched = np.clip(share * sigmoid(gain * logit + shift), 1e-300, 1 - 1e-12)
        return -float(np.sum(target * np.log(matched) + (1 - target) * np.log1p(-matched)))

    bounds = [(0, None), (None, None), (_LEAST_LABELLED, 1)]
    gain, shift, share = minimize(loss, [1, 0, 0.95], bounds=bounds).x.tolist()
    return Platt(gain * plain.slope, gain * plain.intercept + shift), share
