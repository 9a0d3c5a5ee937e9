"""Matching by a data set's own rules."""

from dataclasses import replace

import numpy as np
import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset
from pedlab.evaluation.matching import Matches, match


def match_test(dataset: Dataset, detections: pd.DataFrame) -> Matches:
    """`match` on the test scenes, with the overlap and the heights of the data set's set-up."""
    low, high = dataset.scored_heights
    height = detections["h"].to_numpy(float)
    # Worded so that `match` still sees, and refuses, a height that is no size.
    out_of_range = np.isfinite(height) & (height >= 0) & ((height < low) | (height >= high))
    rows = np.flatnonzero(~out_of_range)
    matches = match(dataset.test, detections.iloc[rows], dataset.overlap)
    return replace(matches, row=rows[matches.row])


def scale_heights(detections: pd.DataFrame, factor: float) -> pd.DataFrame:
    """Shrink padded boxes about their centres."""
    if not 0 < factor < np.inf:
        raise PedlabError(f"a height scale must be a positive number, not {factor}")
    growth = (factor - 1) * detections["h"]
    return detections.assign(y=detections["y"] - growth / 2, h=detections["h"] + growth)
