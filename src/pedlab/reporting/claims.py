"""A paper's claims, each with its measured effect and a verdict that follows from the interval."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import pandas as pd

from pedlab.evaluation.bootstrap import Estimate
from pedlab.reporting.seeds import across_seeds
from pedlab.reporting.tables import result


@dataclass(frozen=True)
class Claim:
    """One statement of a paper, and the measurement that tests it."""

    statement: str
    effect: str
    """What `estimate` measures, such as "LAMR without splicing minus LAMR with it"."""
    estimate: Estimate
    """Above zero if the claim is true. A difference of two estimates is paired by image."""
    paper: float | None = None
    """The same effect from the paper's figures, in the units of the table."""
    scale: float = 1
    """100 for percent."""

    @property
    def verdict(self) -> str:
        low, high = self.estimate.interval
        return "holds" if low > 0 else "fails" if high < 0 else "inconclusive"


def claims_over_seeds(by_seed: Iterable[Iterable[Claim]]) -> list[Claim]:
    """Each claim once, judged by its mean effect with an interval that covers the seeds too.

    A claim that only one seed could test says so.
    """
    same: dict[str, list[Claim]] = {}
    for claim in chain.from_iterable(by_seed):
        same.setdefault(claim.statement, []).append(claim)
    return [
        replace(
            first,
            effect=first.effect if others else f"{first.effect} (one seed)",
            estimate=across_seeds(np.array([each.estimate.values for each in (first, *others)])),
        )
        for first, *others in same.values()
    ]


def claims_table(claims: Iterable[Claim], caveat: str) -> pd.DataFrame:
    """`claim, effect, verdict`, then the result columns."""
    rows = [
        {"claim": claim.statement, "effect": claim.effect, "verdict": claim.verdict}
        | result(claim.estimate, caveat, claim.paper, claim.scale)
        for claim in claims
    ]
    return pd.DataFrame(rows or {"claim": [], "paper": [], "measured": [], "data": []})
