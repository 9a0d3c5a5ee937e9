"""The claims of sections 6.1 to 6.3, as effects that can be measured."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from pedlab.evaluation.bootstrap import RESAMPLES, Estimate, mean
from pedlab.papers.fairtrain.rejector_studies import Survivors, ThresholdCurve
from pedlab.recipes.scored import Scored
from pedlab.reporting.claims import Claim

LITTLE = 0.02
"""The LAMR that "little" may reach: about what ACF varies by between seeds."""
_ROUGHLY = 0.15  # of a figure that the paper gives as approximate

_Result = TypeVar("_Result")
_Effect = Callable[[np.ndarray], np.ndarray]
"""From (rows, samples) LAMRs to (samples,)."""


@dataclass(frozen=True)
class RangeClaim(Claim):
    """True if the effect lies in a range, wherever zero is."""

    within: tuple[float, float] = (-LITTLE, LITTLE)

    @property
    def verdict(self) -> str:
        (low, high), (least, most) = self.estimate.interval, self.within
        if least <= low and high <= most:
            return "holds"
        return "fails" if high < least or low > most else "inconclusive"


def _gain(lamrs: np.ndarray) -> np.ndarray:
    """The mean of the first half of the rows, less that of the second."""
    before, after = np.split(lamrs, 2)
    return before.mean(axis=0) - after.mean(axis=0)


def _both(*runs: int) -> list[str]:
    return [f"run{run}_{objective}" for run in runs for objective in ("lamr", "recall")]


_CASCADES = _both(*range(6, 13))
_LAMR_CLAIMS: list[tuple[type[Claim], str, str, Sequence[str], _Effect]] = [
    (Claim, "EM helps AdaBoost", "run 1 minus run 4", ["run1", "run4"], _gain),
    (Claim, "EM helps the cascade", "run 7 minus run 8", _both(7, 8), _gain),
    (Claim, "EM's weights matter", "uniform weights minus run 4", ["uniform", "run4"], _gain),
    (
        Claim,
        "The balanced cascade gives the main gain",
        "run 2 minus run 6",
        ["run2", "run6_lamr"],
        _gain,
    ),
    (
        Claim,
        "Recall beats LAMR as objective",
        "runs 6-12: LAMR objective minus recall",
        _CASCADES[::2] + _CASCADES[1::2],
        _gain,
    ),
    (Claim, "The forest beats AdaBoost", "run 6 minus run 7", _both(6, 7), _gain),
    (RangeClaim, "A sixth rejector adds nothing", "run 9 minus run 12", _both(9, 12), _gain),
    (RangeClaim, "PETS barely helps", "run 2 minus run 3", ["run2", "run3"], _gain),
    (
        RangeClaim,
        "Results are stable in validation size",
        "standard deviation of runs 8-11",
        _both(8, 9, 10, 11),
        lambda lamrs: lamrs.std(axis=0),
    ),
    (Claim, "LBP beats HOG", "HOG minus LBP", ["run11_recall", "lbp"], _gain),
    (
        RangeClaim,
        "Fusing HOG and LBP adds little",
        "the better one alone minus both",
        ["run11_recall", "lbp", "hog_lbp"],
        lambda lamrs: lamrs[:2].min(axis=0) - lamrs[2],
    ),
]
_OWN_CLAIMS = {
    "The weight on height helps": ("without minus with", "no_height", "repaired_hog"),
    "Greedy NMS after groups by union helps": ("without minus with", "no_greedy", "repaired_hog"),
    "Repaired, the balanced cascade beats the plain one": (
        "plain minus balanced",
        "repaired_plain",
        "repaired_hog",
    ),
    "Repaired, LBP beats HOG": ("HOG minus LBP", "repaired_hog", "repaired_lbp"),
    "Repaired, LBP adds to HOG": ("HOG minus both", "repaired_hog", "repaired_hog_lbp"),
    "Ranked by the forest alone, EM helps": ("run 7 minus run 8", "forest_alone", "em_alone"),
    "Flipped labels do harm": ("noisy minus run 4", "noisy", "run4"),
}
"""By statement: the effect in words, the row without the change, and the row with it."""


def claims_of_seed(
    seed: str,
    scored: Mapping[str, Mapping[str, Scored]],
    curves: Mapping[str, Mapping[str, ThresholdCurve]],
    survivors: Mapping[str, Mapping[str, Survivors]],
    facts: Mapping[str, float],
    paper: Mapping[str, Mapping[str, float]],
    text: Mapping[str, float],
) -> Iterator[Claim]:
    """Results are by row, then by seed. `facts` are those of training the row with `survivors`."""
    lamrs = {row: each.estimate for row, each in _of_seed(scored, seed).items()}
    yield from lamr_claims(lamrs, {row: paper.get(row, {}).get("lamr", np.nan) for row in lamrs})
    if len(both := _of_seed(curves, seed)) == 2:
        boosted, em = both.values()
        yield from threshold_claims(boosted, em, text)
    for left in _of_seed(survivors, seed).values():
        tomek_share = facts["negatives in Tomek links"] / facts["negatives"]
        yield from cascade_claims(left, tomek_share, text)
    for statement, (wording, before, after) in _OWN_CLAIMS.items():
        if {before, after} <= lamrs.keys():
            gain = lamrs[before] - lamrs[after]
            yield Claim(f"Ours: {statement}", f"{wording}, LAMR points", gain, None, 100)
    if {"run4", "noisy", "out_of_bag"} <= lamrs.keys():
        halfway = mean([lamrs["run4"], lamrs["noisy"]])
        effect = "the mean of run 4 and noisy minus out of bag, LAMR points"
        statement = "Ours: Out-of-bag weights win back half of that"
        yield Claim(statement, effect, halfway - lamrs["out_of_bag"], None, 100)


def _of_seed(results: Mapping[str, Mapping[str, _Result]], seed: str) -> dict[str, _Result]:
    """Without the rows that keep to the first seed, if this is another."""
    return {row: seeds[seed] for row, seeds in results.items() if seed in seeds}


def lamr_claims(lamrs: Mapping[str, Estimate], paper: Mapping[str, float]) -> Iterator[Claim]:
    """Those whose rows were all run. The paper's effect comes from its figures by the same rule."""
    for kind, statement, wording, rows, effect in _LAMR_CLAIMS:
        if all(row in lamrs for row in rows):
            measured = Estimate.of(effect(np.array([lamrs[row].values for row in rows])))
            printed = effect(np.array([paper.get(row, np.nan) for row in rows]))
            yield kind(
                statement, f"{wording}, LAMR points", measured, round(float(printed), 2), 100
            )


def threshold_claims(
    boosted: ThresholdCurve, em: ThresholdCurve, paper: Mapping[str, float]
) -> Iterator[Claim]:
    plain, optimised = (np.array([each.values for each in curve.test]) for curve in (boosted, em))
    best = Estimate.of(em.thresholds[optimised.argmin(axis=0)])
    within = paper["best_threshold_low"], paper["best_threshold_high"]
    yield RangeClaim(
        "The best threshold is 0.58-0.6", "best threshold of run 8", best, within[0], 1, within
    )
    flattening = Estimate.of(np.ptp(plain, axis=0) - np.ptp(optimised, axis=0))
    yield Claim(
        "EM flattens Fig. 4",
        "range of run 6 minus that of run 8, LAMR points",
        flattening,
        None,
        100,
    )


def cascade_claims(
    survivors: Survivors, tomek_share: float, paper: Mapping[str, float]
) -> Iterator[Claim]:
    def roughly(
        statement: str, effect: str, estimate: Estimate, figure: float, scale: float
    ) -> Claim:
        within = (1 - _ROUGHLY) * figure / scale, (1 + _ROUGHLY) * figure / scale
        return RangeClaim(statement, effect, estimate, figure, scale, within)

    low, high = paper["tomek_percent_low"], paper["tomek_percent_high"]
    counted = Estimate.of(np.full(1 + RESAMPLES, tomek_share))
    yield RangeClaim(
        "Tomek removes 0.1-0.2%", "% of negatives", counted, low, 100, (low / 100, high / 100)
    )
    yield roughly(
        "The edge filter drops about 60%",
        "% of test windows",
        survivors.dropped_by_filter,
        paper["filter_percent"],
        100,
    )
    yield RangeClaim(
        "The edge filter costs little recall",
        "% of test people lost",
        survivors.people_lost_to_filter,
        None,
        100,
    )
    first, last = survivors.dropped_by_stage[0], survivors.dropped_by_stage[-1]
    effect = "% of test windows past the filter"
    yield roughly(
        "The first stage drops about 70%", effect, first, paper["first_stage_percent"], 100
    )
    most = paper["all_stages_percent"]
    yield RangeClaim("Five stages drop over 95%", effect, last, most, 100, (most / 100, 1))
    yield roughly(
        "The cascade costs 1.4 classifiers",
        "trees evaluated, over the first stage's",
        survivors.cost,
        paper["cost"],
        1,
    )
