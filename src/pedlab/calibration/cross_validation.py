"""Probabilities from calibrations that never saw the image in question."""

from collections.abc import Sequence

import numpy as np

from pedlab.calibration.calibration import Calibration
from pedlab.core.scenes import Scene
from pedlab.evaluation.matching import Matches

FOLDS = 5


def folds_of(scenes: Sequence[Scene], seed: int = 0) -> np.ndarray:
    """A fold for each scene. Groups stay whole if there are enough to fill the folds."""
    groups, unit = np.unique([scene.group for scene in scenes], return_inverse=True)
    if len(groups) < FOLDS:
        return np.arange(len(scenes)) * FOLDS // len(scenes)  # runs, as they may be frames
    return np.random.default_rng(seed).permutation(len(groups))[unit] % FOLDS


def cross_validate(
    method: str, matches: Matches, heights: np.ndarray, folds: np.ndarray, on_logit: bool
) -> np.ndarray:
    """A probability for each match, whose box heights are given."""
    probability = np.empty(len(heights))
    for fold in np.unique(folds[matches.image]):
        held = folds[matches.image] == fold
        seen = matches.score[~held], heights[~held], matches.hit[~held]
        calibration = Calibration.fit(method, *seen, on_logit)
        probability[held] = calibration.predict_proba(matches.score[held], heights[held])
    return probability
