"""The ways from a boosted score to a probability that "Introspective Classification" compares."""

from dataclasses import replace

import numpy as np

from pedlab.calibration.isotonic import Isotonic
from pedlab.calibration.platt import Platt
from pedlab.calibration.unlabelled import fit_platt
from pedlab.core.scenes import Dataset
from pedlab.detection.detector import Detector
from pedlab.detection.soft_cascade import SoftCascade
from pedlab.evaluation.matching import match
from pedlab.recipes.calibrated import held_out_detections
from pedlab.recipes.holdout import Holdout

SIGMOID = Platt(2, 0)
"""The paper's Eq. 2."""
FITTED = ("platt", "isotonic", "plain_platt", "plain_isotonic", "driftless_sigmoid")


def held_out_corrections(
    model: Detector, dataset: Dataset, holdout: Holdout, threads: int = 1
) -> tuple[tuple[Platt | Isotonic, ...], float]:
    """`fit_corrections` on the scenes that the model never saw, in the order of `FITTED`."""
    scenes, found, rules = held_out_detections(model, dataset, holdout, threads)
    matches, cascade = match(scenes, found, rules), model.classifier
    drift = cascade.drift * len(cascade.trees.leaves) if isinstance(cascade, SoftCascade) else 0
    exhaustive = all(scene.exhaustive for scene in scenes)
    fitted, share = fit_corrections(matches.score, matches.hit, exhaustive, drift)
    return tuple(fitted[name] for name in FITTED), share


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
