"""`best`: a cascade and a close review, whose evidence is weighed on validation scenes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pedlab.core.scenes import Scene
from pedlab.detection.close_review import CloseReview
from pedlab.detection.detector import Detector
from pedlab.evaluation.matching import Matches
from pedlab.recipes.streams import stream
from pedlab.training.reviewing import Reviewing
from pedlab.training.validation import tune


def train_review(
    reviewing: Reviewing, cascade: Detector, scenes: Sequence[Scene], seed: int, threads: int = 1
) -> CloseReview:
    return reviewing.train(cascade, scenes, stream(seed, "review"), threads)


def weigh_evidence(
    use: Mapping[str, Any],
    cascade: Detector,
    review: CloseReview | None,
    scenes: Sequence[Scene],
    seed: int,
    threads: int = 1,
) -> tuple[Detector, Matches]:
    """The two stages as one detector, and what it finds in these scenes, which they never saw.

    `use` has a row's `regression`, `second_share`, `evidence` and `suppression`.
    """
    if review:
        regression = review.regression if use["regression"] else None
        review = replace(review, regression=regression, second_share=use["second_share"])
    detector = replace(cascade, review=review, suppression=use["suppression"])
    return tune(detector, scenes, use["evidence"], stream(seed, "zooms"), threads)


def with_stages(holdout_model: Detector, cascade: Detector, review: CloseReview | None) -> Detector:
    """The hold-out model's settings and weights, on stages that have seen every training scene."""
    if review and isinstance(tuned := holdout_model.review, CloseReview):
        review = tuned.with_stages_of(review)
    return replace(holdout_model, classifier=cascade.classifier, review=review)
