"""What the paper concludes, each as an effect that is above zero if it is right."""

from collections.abc import Iterator, Sequence
from functools import reduce

import numpy as np

from pedlab.papers.introspective.rows import Row
from pedlab.papers.introspective.table import scale_of
from pedlab.papers.rows import Figures
from pedlab.reporting.claims import Claim
from pedlab.reporting.seeds import Repeated

_SIGMOID, _PLATT, _ISOTONIC = "adaboost sigmoid", "adaboost platt", "adaboost isotonic"
_THEN_GP, _SE_GP, _LINEAR_GP = "adaboost_se_gp none", "se_gp none", "linear_gp none"
_METRICS = {
    "introspective_mse": "MSE",
    "calibration_error": "Calibration error",
    "lamr": "LAMR",
    "auc": "AUC",
    "false_positive_entropy": "Entropy of false positives",
    "underconfidence": "Precision minus mean probability",
}
# A statement, a metric, the row where it should be higher, and the row where it should be lower.
_COMPARISONS = [
    *(
        (f"{name} beats {rival_name}", metric, rival, row)
        for rival_name, rival in (
            ("the sigmoid", _SIGMOID),
            ("the sigmoid", "adaboost driftless_sigmoid"),
            ("AdaBoost then GP", _THEN_GP),
        )
        for name, row in (("Platt scaling", _PLATT), ("Isotonic regression", _ISOTONIC))
        for metric in ("introspective_mse", "calibration_error")
    ),
    *(("GPs are less accurate than boosting", "lamr", gp, _SIGMOID) for gp in (_SE_GP, _LINEAR_GP)),
    *(
        ("GPs are less sure of their false positives", "false_positive_entropy", gp, rival)
        for gp in (_SE_GP, _LINEAR_GP)
        for rival in (_SIGMOID, "linear_svm sigmoid")
    ),
]


def claims(rows: Sequence[Row], paper: Figures) -> Iterator[Claim]:
    """Those that these rows can test."""
    named = {row.name: row for row in rows}
    for statement, metric, higher, lower in _COMPARISONS:
        if higher in named and lower in named:
            yield _exceeds(statement, metric, named[higher], [named[lower]], paper)
    rivals = [row for row in rows if row.in_paper and row.name != _SE_GP]
    if _SE_GP in named and rivals:
        yield _exceeds("The SE-GP has the best AUC", "auc", named[_SE_GP], rivals, paper)
    for row in rows:
        if row.correction in ("isotonic", "plain_isotonic"):
            effect = f"{_METRICS['underconfidence']}: {row.label}"
            yield Claim("Isotonic is underconfident", effect, row.metrics["underconfidence"])
    for row in rows:
        if row.correction == "crossfitted_platt" and (own := named.get(f"{row.detector} none")):
            statement = "Beyond the paper: Platt scaling beats a detector's own probabilities"
            yield _exceeds(statement, "calibration_error", own, [row], paper)


def _exceeds(statement: str, metric: str, row: Row, rivals: list[Row], paper: Figures) -> Claim:
    """The best rival is chosen afresh in each resample, and for each seed."""
    ours, theirs = row.metrics[metric], [rival.metrics[metric] for rival in rivals]
    lead = ours.values - reduce(np.fmax, [each.values for each in theirs])
    by_seed = ours.by_seed - reduce(np.fmax, [each.by_seed for each in theirs])
    own, *others = (paper.get(each.name, {}).get(metric, np.nan) for each in (row, *rivals))
    rival = f"({rivals[0].label})" if len(rivals) == 1 else "the best other row"
    return Claim(
        statement,
        f"{_METRICS[metric]}: ({row.label}) minus {rival}",
        Repeated(lead[0], lead[1:], by_seed),
        own - np.max(others),
        scale_of(metric),
    )
