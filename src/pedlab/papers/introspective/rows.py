"""A row of Table I: one detector with one correction, and all that was measured of it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from pedlab.core.scenes import Dataset
from pedlab.evaluation.bootstrap import Estimate, Metric, Resamples, estimate
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.scoring import match_test
from pedlab.evaluation.summary import summarise
from pedlab.papers.introspective import confident
from pedlab.reporting.seeds import Repeated, over_seeds

_LABELS = {
    "crossfitted_platt": "cross-fitted Platt",
    "crossfitted_isotonic": "cross-fitted isotonic",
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
    matches: Matches
    detections: pd.DataFrame = field(default_factory=pd.DataFrame)
    windows: pd.DataFrame = field(default_factory=pd.DataFrame)
    """`bin_windows` for each `scene`."""
    seconds: np.ndarray | None = None
    """For each scene. A detector that was run elsewhere has only its `matches`."""
    variant: bool = False
    """The detector is not one of the paper's."""
    seed: str = "0"
    repeats: tuple["Row", ...] = ()
    """The same row from other training seeds."""

    @property
    def name(self) -> str:
        return f"{self.detector} {self.correction}"

    @property
    def label(self) -> str:
        return self._label(self.correction)

    @property
    def in_paper(self) -> bool:
        """The other rows are variants, which show what a reading of the paper changes."""
        return not self.variant and self.correction not in _VARIANTS

    @property
    def panel(self) -> str:
        """The label of the paper's row beside which it belongs."""
        return self._label(_VARIANTS.get(self.correction, self.correction))

    @cached_property
    def metrics(self) -> dict[str, Repeated]:
        seeds = [row.metrics_of_seed for row in (self, *self.repeats)]
        return {name: over_seeds(each[name] for each in seeds) for name in seeds[0]}

    @cached_property
    def metrics_of_seed(self) -> dict[str, Estimate]:
        own = {name: estimate(metric, self.matches) for name, metric in _METRICS.items()}
        own |= summarise(self.matches)
        if self.seconds is None:
            return own
        totals = Resamples.of(self.matches).totals(self.seconds[:, None])
        return own | {"cpu_seconds_a_frame": Estimate.of(totals[:, 0] / len(self.seconds))}

    def _label(self, correction: str) -> str:
        suffix = "" if correction == "none" else f", {_LABELS.get(correction, correction)}"
        return self.detector_label + suffix


def read_rows(
    detectors: Mapping[str, Mapping[str, Any]], paths: Sequence[Path], dataset: Dataset
) -> list[Row]:
    """From `seedN/DETECTOR/SHARD/TABLE.csv` files, in their order. `detectors` is the config's."""
    seeds_of = defaultdict(list)
    for folder in dict.fromkeys(path.parents[1] for path in paths):
        files = [path for path in paths if path.parents[1] == folder]
        detections, windows, seconds = (
            _joined(path for path in files if path.stem == table)
            for table in ("detections", "windows", "seconds")
        )
        detections["image"] = [dataset.test[scene].name for scene in detections["scene"]]
        detector, seed = folder.name, folder.parent.name.removeprefix("seed")
        label, variant = detectors[detector]["label"], detectors[detector]["variant"]
        times = seconds["seconds"].to_numpy()
        for name in detectors[detector]["corrections"]:
            found, binned = (table[table["correction"] == name] for table in (detections, windows))
            matches = match_test(dataset, found)
            row = Row(detector, name, label, matches, found, binned, times, variant, seed)
            seeds_of[row.name].append(row)
    return [replace(first, repeats=tuple(others)) for first, *others in seeds_of.values()]


def _joined(shards: Iterable[Path]) -> pd.DataFrame:
    tables = [pd.read_csv(path, float_precision="round_trip") for path in shards]
    filled = [table for table in tables if len(table)]  # an empty one has no types
    return pd.concat(filled or tables).sort_values("scene", kind="stable")
