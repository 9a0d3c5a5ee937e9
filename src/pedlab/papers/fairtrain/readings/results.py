"""From every seed's measures to each choice's effect, and to each claim's verdicts."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.evaluation.bootstrap import Estimate
from pedlab.papers.fairtrain.claims import LITTLE, RangeClaim, cascade_claims
from pedlab.papers.fairtrain.readings.design import Design, Reading
from pedlab.papers.fairtrain.readings.measuring import (
    BALANCED,
    BASELINE,
    CAMERAS,
    HOLDOUT,
    RUNS,
    SIDE_FIGURES,
    TEST,
    Measures,
)
from pedlab.papers.fairtrain.rejector_studies import Survivors
from pedlab.reporting.claims import Claim
from pedlab.reporting.seeds import across_seeds
from pedlab.reporting.tables import result

VALIDATION = "validation"
"""The mean of the LAMRs on the hold-out's scenes and on the cameras. It alone chooses."""
NO_CAMERAS = "validated on the hold-out alone, for want of camera frames"
WITHIN, BEYOND = "within the text", "beyond the text"
VERDICTS = ("holds", "inconclusive", "fails")

_PAPER_ROWS = {BASELINE: "run2", BALANCED: "run6_recall"}
_SIDE_LABELS = {
    "tomek": ("Negatives in Tomek links (%)", "tomek_percent_low", 100),
    "first stage": ("Windows that the first stage drops (%)", "first_stage_percent", 100),
    "all stages": ("Windows that all stages drop (%)", "all_stages_percent", 100),
    "cost": ("Cost of the cascade, in classifiers", "cost", 1),
}


class Results:
    """The tidy tables of a whole design."""

    def __init__(
        self,
        design: Design,
        measures: Sequence[Measures],
        paper: Mapping[str, Mapping[str, float]],
        caveat: str,
    ) -> None:
        """`measures` has each seed's of every pool, and `paper` the printed figures."""
        self.design, self.paper, self.caveat = design, paper, caveat
        self.readings = design.readings
        seeds = [
            _by_quantity(design, [each for each in measures if each.seed == seed])
            for seed in sorted({each.seed for each in measures})
        ]
        self._values = {name: np.stack([seed[name] for seed in seeds], 1) for name in seeds[0]}
        if f"{BALANCED}, {CAMERAS}" not in self._values:
            self.caveat += f", {NO_CAMERAS}"
        for run in RUNS:
            lamrs = [self._values.get(f"{run}, {scenes}") for scenes in (HOLDOUT, CAMERAS)]
            self._values[f"{run}, {VALIDATION}"] = np.mean([x for x in lamrs if x is not None], 0)

    def every_reading(self) -> pd.DataFrame:
        """Each run's LAMR on the test scenes, and beside it the one that may choose."""
        return pd.DataFrame(
            {
                "reading": self.design.name(reading),
                "kind": self._kind(reading),
                "run": run,
                "validation_lamr": 100 * self._estimate(f"{run}, {VALIDATION}", index).value,
            }
            | self._lamr(run, TEST, index)
            for index, reading in enumerate(self.readings)
            for run in RUNS
        )

    def effects(self) -> pd.DataFrame:
        """The mean LAMR of the readings that make a choice, less that of the others."""
        rows = []
        for name, choice in self.design.choices.items():
            made = np.array([name in reading for reading in self.readings])
            keys = {
                "choice": choice.about,
                "kind": WITHIN if choice.within_text else BEYOND,
                "confounded_with": self._aliases(made, name),
            }
            for run, scenes in product(RUNS, (VALIDATION, TEST)):
                values = self._values[f"{run}, {scenes}"]
                effect = across_seeds(values[made].mean(axis=0) - values[~made].mean(axis=0))
                figures = result(effect, self.caveat, scale=100)
                rows.append(keys | {"run": run, "scenes": scenes} | figures)
        return pd.DataFrame(rows)

    def verdicts(self) -> pd.DataFrame:
        """Under how many readings each claim holds, is inconclusive, or fails."""
        counts = Counter(
            (claim.statement, self._kind(reading), claim.verdict)
            for index, reading in enumerate(self.readings)
            for claim in self._claims(index)
        )
        return pd.DataFrame(
            {"claim": claim, "kind": kind, "verdict": verdict, "paper": None}
            | {"measured": counts[claim, kind, verdict], "data": self.caveat}
            for claim, kind in dict.fromkeys(key[:2] for key in sorted(counts, key=_within_first))
            for verdict in VERDICTS
        )

    def best(self) -> pd.DataFrame:
        """The plainest reading, and those under which run 6 validates best."""
        lamrs = self._values[f"{BALANCED}, {VALIDATION}"][..., 0].mean(axis=1)
        within = [self.design.is_within_text(reading) for reading in self.readings]
        chosen = {
            "Plainest": self.readings.index(frozenset()),
            f"Best {WITHIN}": int(np.where(within, lamrs, np.inf).argmin()),
            "Best of all": int(lamrs.argmin()),
        }
        return pd.DataFrame(
            {"chosen": label, "reading": self.design.name(self.readings[index])} | row
            for label, index in chosen.items()
            for row in self._figures(index)
        )

    def _figures(self, index: int) -> Iterator[dict[str, object]]:
        for scenes, run in product((HOLDOUT, CAMERAS, TEST), RUNS):
            if f"{run}, {scenes}" in self._values:
                quantity = f"LAMR of {run}, {scenes} (%)"
                yield {"quantity": quantity} | self._lamr(run, scenes, index)
        gain = self._gain(index)
        yield {"quantity": gain.effect} | result(gain.estimate, self.caveat, gain.paper, 100)
        for name, (label, printed, scale) in _SIDE_LABELS.items():
            paper = self.paper.get("text", {}).get(printed)
            yield {"quantity": label} | result(
                self._estimate(name, index), self.caveat, paper, scale
            )

    def _claims(self, index: int) -> Iterator[Claim]:
        yield self._gain(index)
        if not self.paper:
            return
        printed, lamr = self._printed(BALANCED), self._estimate(f"{BALANCED}, {TEST}", index)
        within = 0, printed / 100 + LITTLE
        yield RangeClaim("Run 6 reaches the paper's miss rate", "LAMR", lamr, printed, 100, within)
        tomek, dropped, lost, first, last, cost = (
            self._estimate(name, index) for name in SIDE_FIGURES
        )
        survivors = Survivors(dropped, lost, (first, last), cost)
        yield from cascade_claims(survivors, tomek.value, self.paper["text"])

    def _gain(self, index: int) -> Claim:
        baseline, balanced = (self._values[f"{run}, {TEST}"][index] for run in RUNS)
        printed = round(self._printed(BASELINE) - self._printed(BALANCED), 2)
        statement, effect = "The balanced cascade beats the plain one", "Run 2 minus run 6, test"
        return Claim(statement, effect, across_seeds(baseline - balanced), printed, 100)

    def _lamr(self, run: str, scenes: str, index: int) -> dict[str, object]:
        printed = self._printed(run) if scenes == TEST else None
        return result(self._estimate(f"{run}, {scenes}", index), self.caveat, printed, 100)

    def _estimate(self, quantity: str, index: int) -> Estimate:
        estimate = across_seeds(self._values[quantity][index])
        most = np.inf if quantity == "cost" else 1  # Student's t knows no bounds, and shares do
        return replace(estimate, resampled=estimate.resampled.clip(0, most))

    def _printed(self, run: str) -> float:
        return self.paper.get(_PAPER_ROWS[run], {}).get("lamr", np.nan)

    def _kind(self, reading: Reading) -> str:
        return WITHIN if self.design.is_within_text(reading) else BEYOND

    def _aliases(self, made: np.ndarray, name: str) -> str:
        """The pairs of other choices whose interaction this design cannot tell from its effect."""
        pairs = combinations([other for other in self.design.choices if other != name], 2)
        return "; ".join(
            f"{a} with {b}"
            for a, b in pairs
            if np.array_equal(made, [(a in each) != (b in each) for each in self.readings])
        )


def _by_quantity(design: Design, pools: Sequence[Measures]) -> dict[str, np.ndarray]:
    """(readings, 1 + resamples) values, in the design's order."""
    rows = {
        name: row for pool in pools for name, row in zip(pool.readings, pool.values, strict=True)
    }
    names = [design.name(reading) for reading in design.readings]
    if missing := [name for name in names if name not in rows]:
        raise PedlabError(f"{len(missing)} readings were not measured, such as {missing[0]}")
    return dict(zip(pools[0].quantities, np.stack([rows[name] for name in names], 1), strict=True))


def _within_first(key: tuple[str, str, str]) -> bool:
    return key[1] != WITHIN
