"""`best`: a cascade and a review, whose evidence is weighed on validation scenes."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from pedlab.core.scenes import Scene
from pedlab.detection.detector import Detector
from pedlab.detection.review_cascade import ReviewCascade
from pedlab.evaluation.matching import Matches
from pedlab.recipes.streams import stream
from pedlab.training.reviewing import Reviewing
from pedlab.training.validation import tune


def train_review(
    reviewing: Reviewing, cascade: Detector, scenes: Sequence[Scene], seed: int, threads: int = 1
) -> ReviewCascade:
    return reviewing.train(cascade, scenes, stream(seed, "review"), threads)


def weigh_evidence(
    use: Mapping[str, Any],
    cascade: Detector,
    review: ReviewCascade | None,
    scenes: Sequence[Scene],
    seed: int,
    threads: int = 1,
) -> tuple[Detector, Matches]:
    """The two stages as one detector, and what it finds in these scenes, which they never saw.

    `use` has a row's `regression`, `densities`, `aspect`, `evidence` and `suppression`.
    """
    if review:
        review = replace(review, densities=tuple(use["densities"]), aspect=use["aspect"])
        review = review if use["regression"] else review.without_regression()
    detector = replace(cascade, review=review, suppression=use["suppression"])
    return tune(detector, scenes, use["evidence"], stream(seed, "zooms"), threads)


def with_stages(
    holdout_model: Detector, cascade: Detector, review: ReviewCascade | None
) -> Detector:
    """The hold-out model's settings and weights, on stages that have seen every training scene."""
    if review and isinstance(tuned := holdout_model.review, ReviewCascade):
        review = tuned.with_looks_of(review)
    return replace(holdout_model, classifier=cascade.classifier, review=review)
