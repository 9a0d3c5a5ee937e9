"""The rows of a config as rows of a table: their results over the seeds, or why they have none."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Protocol

import numpy as np
import pandas as pd

from pedlab.evaluation.bootstrap import Estimate
from pedlab.reporting.seeds import over_seeds
from pedlab.reporting.tables import result

Figures = Mapping[str, Mapping[str, float]]
"""What a paper prints, by row and then by metric."""


def not_run(reason: str, paper: float | None) -> dict[str, object]:
    """The `note` and result columns of a row that has no result of ours."""
    return {"note": f"not run: {reason}"} | result(Estimate(np.nan, np.empty(0)), "", paper)


class Result(Protocol):
    @property
    def estimate(self) -> Estimate: ...

    @property
    def caveat(self) -> str: ...


@dataclass(frozen=True)
class Rows:
    settings: Mapping[str, Mapping[str, Any]]
    """Each row's config by its name, with the reason why it is `skipped`, if it is."""
    results: Mapping[str, Mapping[str, Result]]
    """By row, then by seed."""

    @cached_property
    def estimates(self) -> dict[str, Estimate]:
        rows = self.results.items()
        return {name: over_seeds(each.estimate for each in seeds.values()) for name, seeds in rows}

    def cell(self, name: str, paper: float | None = None, scale: float = 100) -> dict[str, object]:
        """A row's `note` and result columns."""
        if name not in self.results:
            return not_run(self.settings[name]["skipped"], paper)
        caveat = next(iter(self.results[name].values())).caveat
        return {"note": ""} | result(self.estimates[name], caveat, paper, scale)

    def ablation(self, name: str, **keys: str) -> dict[str, object]:
        """A row's LAMR in percent, and that less its parent's, paired by image and seed."""
        row, parent = self.settings[name], self.settings[name].get("parent")
        line = {"row": name, "change": row.get("about", name), **keys} | self.cell(name)
        if {name, parent} <= self.estimates.keys():
            own, parents = self.results[name], self.results[str(parent)]
            shared = [seed for seed in own if seed in parents]
            difference = (
                over_seeds(own[seed].estimate - parents[seed].estimate for seed in shared)
                if shared
                else self.estimates[name] - self.estimates[str(parent)]
            )
            value, low, high = 100 * np.array([difference.value, *difference.interval])
            line |= {"parent": parent, "difference": value}
            line |= {"difference_low": low, "difference_high": high}
        return line


def ablation_table(by_scenes: Mapping[str, Rows], every_row: bool) -> pd.DataFrame:
    """All rows, or those with an `about`. Several kinds of scenes get a column `lamr_on`."""
    first, *others = by_scenes.values()
    return pd.DataFrame(
        rows.ablation(name, **({"lamr_on": scenes} if others else {}))
        for name, row in first.settings.items()
        if every_row or "about" in row
        for scenes, rows in by_scenes.items()
    )
