"""Fitting and trying calibrations on one detector's boxes."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pedlab.calibration.calibration import Calibration
from pedlab.calibration.conformal import conformal_threshold
from pedlab.core.scenes import Dataset
from pedlab.evaluation.bootstrap import independent_units
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.probabilities import are_probabilities
from pedlab.evaluation.scoring import match_test, scale_heights

FOLDS = 5

_MOST_A_FOLD = 250_000  # detections to fit on; more would not move a fold's curve


@dataclass(frozen=True, eq=False)
class CalibrationSet:
    """Detections that are known to be people or false positives."""

    matches: Matches
    heights: np.ndarray
    """Of the matches' boxes in pixels, times `height_scale`."""
    score_range: tuple[float, float]
    """Of all the detections, matched or not."""
    height_scale: float = 1.0

    @classmethod
    def of(
        cls, dataset: Dataset, detections: pd.DataFrame, height_scale: float = 1.0
    ) -> "CalibrationSet":
        """Match on the test scenes, with padded boxes shrunk by `height_scale`."""
        scaled = scale_heights(detections, height_scale)
        matches = replace(match_test(dataset, scaled), person=None)
        heights = scaled["h"].to_numpy(float)[matches.row]
        return cls(matches, heights, (scaled["score"].min(), scaled["score"].max()), height_scale)

    @property
    def on_logit(self) -> bool:
        return are_probabilities(np.array(self.score_range))

    def fit(self, method: str = "platt", max_missed: float | None = None) -> Calibration:
        """With `max_missed`, it also holds the threshold that bounds that share of people."""
        threshold = None if max_missed is None else conformal_threshold(self.matches, max_missed)
        return replace(
            self._fit(method, slice(None)),
            height_scale=self.height_scale,
            min_score=threshold,
            score_range=self.score_range,
        )

    def cross_validate(self, method: str) -> Matches:
        """The matches, with probabilities from calibrations that never saw their group."""
        units = independent_units(self.matches)
        fold = (np.random.default_rng(0).permutation(units.max() + 1) % FOLDS)[units]
        fold = fold[self.matches.image]
        probability = np.empty(len(fold))
        for number in range(FOLDS):
            held, seen = np.flatnonzero(fold == number), np.flatnonzero(fold != number)
            calibration = self._fit(method, seen[:: 1 + len(seen) // _MOST_A_FOLD])
            probability[held] = replace(calibration, score_range=None).predict_proba(
                self.matches.score[held], self.heights[held]
            )
        return replace(self.matches, probability=probability)

    def _fit(self, method: str, rows: np.ndarray | slice) -> Calibration:
        examples = self.matches.score[rows], self.matches.hit[rows], self.heights[rows]
        return Calibration.fit(*examples, method, self.on_logit)
