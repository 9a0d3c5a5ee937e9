"""The ways from a boosted score to a probability that "Introspective Classification" compares."""

from dataclasses import replace

import numpy as np

from pedlab.calibration.isotonic import Isotonic
from pedlab.calibration.platt import Platt
from pedlab.calibration.unlabelled import fit_platt

SIGMOID = Platt(2, 0)
"""The paper's Eq. 2."""
FITTED = ("platt", "isotonic", "plain_platt", "plain_isotonic", "driftless_sigmoid")


def fit_corrections(
    scores: np.ndarray, hits: np.ndarray, exhaustive: bool, drift: float
) -> tuple[dict[str, Platt | Isotonic], float]:
    """Each correction, and the share of people with a box. `drift` is what a cascade adds in all.

    The plain fits take every detection without a box as false. The others allow for unlabelled
    people, unless the scenes are exhaustive.
    """
    plain, steps = Platt.fit(scores, hits), Isotonic.fit(scores, hits)
    platt, share = fit_platt(scores, hits, exhaustive)
    return {
        "platt": platt,
        # Clipping an isotonic fit gives the least-squares fit under that bound.
        "isotonic": replace(steps, probabilities=np.minimum(steps.probabilities / share, 1)),
        "plain_platt": plain,
        "plain_isotonic": steps,
        "driftless_sigmoid": replace(SIGMOID, intercept=-SIGMOID.slope * drift),
    }, share
