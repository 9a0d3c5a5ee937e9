"""What every calibrator asks of the detections that it is fitted on."""

import numpy as np
from numpy.typing import ArrayLike

from pedlab.core.errors import PedlabError


def checked_examples(
    scores: ArrayLike, labels: ArrayLike, method: str
) -> tuple[np.ndarray, np.ndarray]:
    """Finite scores, and whether each is a person."""
    score, hit = np.asarray(scores, dtype=float), np.asarray(labels) > 0
    if score.ndim != 1 or score.shape != hit.shape or not np.isfinite(score).all():
        raise PedlabError(f"{method} needs one finite score for each label")
    if hit.all() or not hit.any():
        raise PedlabError(
            f"{method} needs both true and false detections, "
            f"but got {hit.sum()} true and {(~hit).sum()} false; calibrate on more scenes"
        )
    return score, hit
