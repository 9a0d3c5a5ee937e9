"""A row of Table I: one detector with one correction, and all that was measured of it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pedlab.datasets.scenes import Dataset
from pedlab.evaluation import confident
from pedlab.evaluation.bootstrap import Estimate, Metric, estimate
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.scoring import match_test
from pedlab.evaluation.summary import summarise

_LABELS = {
    "platt": "Platt",
    "plain_platt": "plain Platt",
    "plain_isotonic": "plain isotonic",
    "driftless_sigmoid": "sigmoid without drift",
}
_VARIANTS = {"plain_platt": "platt", "plain_isotonic": "isotonic", "driftless_sigmoid": "sigmoid"}
_METRICS: dict[str, Metric] = {
    "tp": confident.true_positives,
    "fn": confident.false_negatives,
    "fp": confident.false_positives,
    "precision": confident.precision,
    "recall": confident.recall,
    "auc": confident.auc,
    "auc_detections_only": partial(confident.auc, count_missed=False),
    "false_positive_entropy": confident.false_positive_entropy,
    "underconfidence": confident.underconfidence,
}


@dataclass(frozen=True, eq=False)
class Row:
    detector: str
    correction: str
    detector_label: str
    detections: pd.DataFrame
    matches: Matches
    windows: pd.DataFrame
    """`bin_windows` for each `scene`."""
    seconds: np.ndarray
    """For each scene."""

    @property
    def name(self) -> str:
        return f"{self.detector} {self.correction}"

    @property
    def label(self) -> str:
        return self._label(self.correction)

    @property
    def in_paper(self) -> bool:
        """The other rows are variants, which show what a reading of the paper changes."""
        return self.correction not in _VARIANTS

    @property
    def panel(self) -> str:
        """The label of the paper's row beside which it belongs."""
        return self._label(_VARIANTS.get(self.correction, self.correction))

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        own = {name: estimate(metric, self.matches) for name, metric in _METRICS.items()}
        seconds = estimate(
            lambda _, weights: weights @ self.seconds / len(self.seconds), self.matches
        )
        return own | summarise(self.matches) | {"cpu_seconds_a_frame": seconds}

    def _label(self, correction: str) -> str:
        suffix = "" if correction == "none" else f", {_LABELS.get(correction, correction)}"
        return self.detector_label + suffix


def read_rows(
    detectors: Mapping[str, Mapping[str, Any]], surveys: Sequence[Path], dataset: Dataset
) -> list[Row]:
    """From `DETECTOR/SHARD/TABLE.csv` files, in their order. `detectors` is the config's."""
    rows = []
    for detector in dict.fromkeys(path.parts[-3] for path in surveys):
        detections, windows, seconds = (
            _joined(path for path in surveys if path.match(f"{detector}/*/{table}.csv"))
            for table in ("detections", "windows", "seconds")
        )
        detections["image"] = [dataset.test[scene].name for scene in detections["scene"]]
        label, times = detectors[detector]["label"], seconds["seconds"].to_numpy()
        for name in detectors[detector]["corrections"]:
            found, binned = (table[table["correction"] == name] for table in (detections, windows))
            matches = match_test(dataset, found)
            rows.append(Row(detector, name, label, found, matches, binned, times))
    return rows


def _joined(shards: Iterable[Path]) -> pd.DataFrame:
    tables = [pd.read_csv(path, float_precision="round_trip") for path in shards]
    filled = [table for table in tables if len(table)]  # an empty one has no types
    return pd.concat(filled or tables).sort_values("scene", kind="stable")
