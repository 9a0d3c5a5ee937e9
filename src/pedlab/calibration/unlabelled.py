"""Platt scaling on scenes where some people have no box, as in INRIA.

There a detection that matches no box may still be a person. Calling it false would make every
probability too low, so the share of people with a box is fitted too (Elkan and Noto 2008).
"""

import logging
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize

from pedlab.calibration.platt import Platt, sigmoid, smoothed_targets
from pedlab.core.rules import Rules
from pedlab.core.scenes import Scene
from pedlab.evaluation.matching import match

_LEAST_LABELLED = 0.5


def platt_for_scenes(
    scenes: Sequence[Scene],
    detections: pd.DataFrame,
    rules: Rules | None = None,
    slope: float | None = None,
) -> Platt:
    """A detector's calibrator, from its detections on scenes that it was not trained on.

    Give the `slope` if surer labels have shown it. Those left unboxed are often the less clear
    people, and that flattens the curve. Exhaustive scenes need no such help, and ignore it.
    """
    matches = match(scenes, detections, rules)
    exhaustive = all(scene.exhaustive for scene in scenes)
    platt, share = fit_platt(matches.score, matches.hit, exhaustive, slope)
    if not exhaustive:
        logging.getLogger(__name__).info("about %.0f%% of the people found have a box", 100 * share)
    return platt


def fit_platt(
    scores: ArrayLike, hits: ArrayLike, exhaustive: bool, slope: float | None = None
) -> tuple[Platt, float]:
    """The curve, and the share of people with a box, which is 1 in exhaustive scenes."""
    if exhaustive:
        return Platt.fit(scores, hits), 1.0
    return fit_despite_unlabelled(scores, hits, slope)


def fit_despite_unlabelled(
    scores: ArrayLike, hits: ArrayLike, slope: float | None = None
) -> tuple[Platt, float]:
    """P(person | score), and the labelled share c, by the likelihood of P(match) = c P(person)."""
    plain = Platt.fit(scores, hits)
    logit = plain.slope * np.asarray(scores, dtype=float) + plain.intercept
    target = smoothed_targets(np.asarray(hits) > 0)

    def loss(parameters: np.ndarray) -> float:
        gain, shift, share = parameters
        matched = np.clip(share * sigmoid(gain * logit + shift), 1e-300, 1 - 1e-12)
        return -float(np.sum(target * np.log(matched) + (1 - target) * np.log1p(-matched)))

    known = slope / plain.slope if slope and plain.slope > 0 else None
    bounds = [(known or 0, known), (None, None), (_LEAST_LABELLED, 1)]
    gain, shift, share = minimize(loss, [known or 1, 0, 0.95], bounds=bounds).x.tolist()
    return Platt(gain * plain.slope, gain * plain.intercept + shift), share
