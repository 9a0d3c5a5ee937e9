"""What all calibrators have in common."""

from typing import Protocol

import numpy as np
from numpy.typing import ArrayLike

from pedlab.core.errors import PedlabError


class Calibrator(Protocol):
    """Ours are made by `fit(scores, hits, heights)`, and any of them can serve a `Detector`."""

    def predict_proba(self, scores: ArrayLike, heights: ArrayLike | None = None) -> np.ndarray:
        """(n,) probabilities from (n,) scores. Only some need the boxes' heights, in pixels."""
        ...


def checked_examples(
    scores: ArrayLike, hits: ArrayLike, method: str
) -> tuple[np.ndarray, np.ndarray]:
    """Finite scores, and whether each is a person."""
    score, hit = np.asarray(scores, dtype=float), np.asarray(hits) > 0
    if score.ndim != 1 or score.shape != hit.shape or not np.isfinite(score).all():
        raise PedlabError(f"{method} needs one finite score for each label")
    if hit.all() or not hit.any():
        raise PedlabError(
            f"{method} needs both true and false detections, "
            f"but got {hit.sum()} true and {(~hit).sum()} false; calibrate on more scenes"
        )
    return score, hit
