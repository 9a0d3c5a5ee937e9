"""Metrics. They see only boxes and scores, so they serve any detector."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.evaluation.bootstrap import Estimate, estimate
    from pedlab.evaluation.errors import Errors
    from pedlab.evaluation.in_memory import evaluate
    from pedlab.evaluation.matching import Matches, match
    from pedlab.evaluation.miss_rate import lamr, miss_rate_curve, weighted_lamr
    from pedlab.evaluation.probabilities import (
        brier_score,
        calibration_error,
        d_ece,
        laece,
        reliability_bins,
    )
    from pedlab.evaluation.scoring import (
        Evaluation,
        average_precisions,
        match_test,
        score_detections,
    )

__all__ = [
    "Errors",
    "Estimate",
    "Evaluation",
    "Matches",
    "average_precisions",
    "brier_score",
    "calibration_error",
    "d_ece",
    "estimate",
    "evaluate",
    "laece",
    "lamr",
    "match",
    "match_test",
    "miss_rate_curve",
    "reliability_bins",
    "score_detections",
    "weighted_lamr",
]
__getattr__, __dir__ = lazy_exports(__name__)
