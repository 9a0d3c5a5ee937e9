"""The metrics by name."""

from collections.abc import Mapping
from functools import partial

from pedlab.evaluation.bootstrap import Estimate, Metric, Resamples
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.miss_rate import weighted_lamr
from pedlab.evaluation.probabilities import (
    brier_score,
    calibration_error,
    d_ece,
    introspective_mse,
    laece,
)

CALIBRATION_ERRORS: dict[str, Metric] = {
    "calibration_error": calibration_error,
    "d_ece": d_ece,
    "laece": laece,
}
PROBABILITY_METRICS: dict[str, Metric] = {
    "brier": brier_score,
    "calibration_error": calibration_error,
    "introspective_mse": introspective_mse,
    "introspective_mse_detections_only": partial(introspective_mse, count_missed=False),
}

LABELS = {
    "lamr": "LAMR",
    "ap": "AP",
    "ap50": "AP50",
    "ap75": "AP75",
    "brier": "Brier score",
    "calibration_error": "Calibration error",
    "d_ece": "D-ECE",
    "laece": "LaECE",
    "introspective_mse": "Introspective MSE",
    "introspective_mse_detections_only": "Introspective MSE, detections only",
}


def summarise(matches: Matches, seed: int = 0) -> dict[str, Estimate]:
    """The workflow's metrics: LAMR, and `PROBABILITY_METRICS` where there are probabilities."""
    metrics = {"lamr": weighted_lamr} | ({} if matches.probability is None else PROBABILITY_METRICS)
    return estimates(metrics, matches, Resamples.of(matches, seed))


def estimates(
    metrics: Mapping[str, Metric], matches: Matches, resamples: Resamples
) -> dict[str, Estimate]:
    """Several metrics on the same resamples."""
    pooled = resamples.pool(matches)
    return {name: Estimate.of(each(pooled, resamples.weights)) for name, each in metrics.items()}
