"""The tidy tables behind Figs. 3 to 6."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from pedlab.evaluation.bootstrap import Resamples, ratio
from pedlab.evaluation.miss_rate import lamr
from pedlab.evaluation.probabilities import (
    confident,
    probabilities,
    reliability_bins,
    reliability_table,
)
from pedlab.papers.introspective.confident import entropy
from pedlab.papers.introspective.rows import Row

_CROWDED = 20  # a bin needs more than this to be shown


def curves(
    curve_of: Callable[[Row], pd.DataFrame], rows: Iterable[Row], caveat: str
) -> pd.DataFrame:
    return pd.concat(
        curve_of(row).assign(detector=row.label, panel=row.panel, data=caveat) for row in rows
    )


def det_curve(row: Row) -> pd.DataFrame:
    """Ranked by probability. No threshold can part equal probabilities, so they enter together."""
    matches = row.matches
    negated, rank = np.unique(-probabilities(matches), return_inverse=True)
    true, false = (
        np.append(0, np.bincount(rank, of).cumsum()) for of in (matches.hit, ~matches.hit)
    )
    fppi, miss_rate = false / len(matches.people), 1 - true / matches.people.sum()
    # With a tie's false positives first, none of its people is found before all have entered.
    together = matches.select(np.lexsort((matches.hit, rank)))
    curve = pd.DataFrame({"probability": np.append(np.inf, -negated), "fppi": fppi})
    corner = np.append(np.diff(miss_rate, prepend=2)[:-1] < 0, True)
    return curve.assign(miss_rate=miss_rate, lamr=lamr(together))[corner]


def entropy_curve(row: Row) -> pd.DataFrame:
    """The share of false, and of true, positives with at most each entropy."""
    kept, limits = confident(row.matches), np.linspace(0, 1, 101)
    bits = entropy(probabilities(kept))
    return pd.concat(
        pd.DataFrame({"outcome": outcome, "entropy": limits, "detections": len(values)}).assign(
            share=ratio((values[:, None] <= limits).sum(axis=0), np.array(len(values)))
        )
        for outcome, values in (("false", bits[~kept.hit]), ("true", bits[kept.hit]))
    )


def detection_reliability(row: Row) -> pd.DataFrame:
    bins = reliability_bins(confident(row.matches))
    return _crowded(bins, "detections")


def window_reliability(row: Row) -> pd.DataFrame:
    resamples = Resamples.of(row.matches)
    evaluated, windows, probability, hits = (
        resamples.totals(row.windows.pivot(index="scene", columns="bin", values=name).to_numpy())
        for name in ("evaluated", "windows", "probability", "hits")
    )
    bins = reliability_table(windows, probability, hits)
    bins.insert(1, "evaluated", evaluated[0].astype(int))
    bins.insert(2, "windows", windows[0].round().astype(int))
    return _crowded(bins, "evaluated")


def _crowded(bins: pd.DataFrame, count: str) -> pd.DataFrame:
    """With no such bin, one blank line keeps the row's place in the figure."""
    crowded = bins[bins[count] > _CROWDED]
    return crowded if len(crowded) else crowded.reindex([0])
