"""Every metric of one detector."""

from functools import partial

from pedlab.evaluation.bootstrap import Estimate, Metric, estimate
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.miss_rate import weighted_lamr
from pedlab.evaluation.probabilities import brier_score, calibration_error, introspective_mse

_SCORE_METRICS: dict[str, Metric] = {"lamr": weighted_lamr}
_PROBABILITY_METRICS: dict[str, Metric] = {
    "brier": brier_score,
    "calibration_error": calibration_error,
    "introspective_mse": introspective_mse,
    "introspective_mse_detections_only": partial(introspective_mse, count_missed=False),
}

LABELS = {
    "lamr": "LAMR",
    "brier": "Brier score",
    "calibration_error": "Calibration error",
    "introspective_mse": "Introspective MSE",
    "introspective_mse_detections_only": "Introspective MSE, detections only",
}


def summarise(matches: Matches, seed: int = 0) -> dict[str, Estimate]:
    """LAMR, and the metrics of probabilities where there are any; all on the same resamples."""
    metrics = _SCORE_METRICS | ({} if matches.probability is None else _PROBABILITY_METRICS)
    return {name: estimate(metric, matches, seed) for name, metric in metrics.items()}
