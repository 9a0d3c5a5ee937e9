"""What `pedlab calibrate` says of each method, as JSON keys, as text and as a figure."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from pedlab.calibration.calibration import METHODS, Calibration
from pedlab.calibration.calibration_set import FOLDS, CalibrationSet
from pedlab.commands.reports import (
    Report,
    align,
    caveat_lines,
    circumstance_rows,
    show,
    with_intervals,
)
from pedlab.evaluation.bootstrap import Resamples
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.probabilities import brier_score, is_cut_off, reliability_bins
from pedlab.evaluation.scoring import group_notes
from pedlab.evaluation.summary import CALIBRATION_ERRORS, LABELS, estimates

_METRICS = {"brier": brier_score, **CALIBRATION_ERRORS}


def try_methods(examples: CalibrationSet) -> dict[str, Matches]:
    """Each method's cross-validated probabilities, and the detector's own if it has any."""
    matches, trials = examples.matches, {name: examples.cross_validate(name) for name in METHODS}
    if matches.probability is not None:
        trials["as given"] = matches
    elif examples.on_logit:
        trials["as given"] = replace(matches, probability=matches.score)
    return trials


def report_on(
    method: str, trials: Mapping[str, Matches], calibration: Calibration, max_missed: float | None
) -> Report:
    """The chosen method's figures, then those of all."""
    matches = trials[method]
    resamples = Resamples.of(matches)
    methods = {
        name: with_intervals(estimates(_METRICS, trial, resamples))
        for name, trial in trials.items()
    }
    notes = [*group_notes(matches)]
    if any(map(is_cut_off, trials.values())):
        notes.append(
            "The doubtful detections are cut off, which flatters calibration errors; "
            "D-ECE and LaECE are left out where that is so."
        )
    report = {
        "method": method,
        "on_logit": calibration.on_logit,
        "score_range": calibration.score_range,
        "fitted_detections": len(matches.hit),
        **methods[method],
        "methods": methods,
        "notes": notes,
    }
    if calibration.min_score is not None:
        false = np.count_nonzero(~matches.hit & (matches.score >= calibration.min_score))
        report |= {"max_missed": max_missed, "threshold": calibration.min_score}
        report["threshold_fppi"] = false / len(matches.people)
    return report


def as_text(report: Report) -> list[str]:
    """The lines to print, from `report_on` and `circumstances` together."""
    rows = [
        (name + " (chosen)" * (name == report["method"]), *(show(each, m, ".3f") for m in _METRICS))
        for name, each in report["methods"].items()
    ]
    lines = align([("Method (95% intervals)", *map(LABELS.get, _METRICS)), *rows])
    lines += ["", *align(circumstance_rows([report])), ""]
    lines.append(
        "Fitted on {} detections with scores from {:.3g} to {:.3g}{}, ".format(
            report["fitted_detections"], *report["score_range"], ", as logits" * report["on_logit"]
        )
        + f"and cross-validated in {FOLDS} folds."
    )
    if "threshold" in report:
        lines.append(
            f"Keep scores from {report['threshold']} up ({report['threshold_fppi']:.3g} FPPI): in "
            f"a new image like these, the expected share missed "
            f"is at most {report['max_missed']:g}."
        )
    return lines + report["notes"] + caveat_lines(report["caveat"])


def plot(trials: Mapping[str, Matches], caveat: str, path: Path) -> None:
    """Save the reliability diagram of every method."""
    from pedlab.reporting.reliability_plot import plot_reliability  # matplotlib is slow to import

    bins = [reliability_bins(each).assign(detector=name) for name, each in trials.items()]
    plot_reliability(pd.concat(bins).assign(data=caveat), path)
