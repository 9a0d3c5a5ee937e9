"""An experiment: a soft cascade, trained as ACF is."""

from collections.abc import Mapping, Sequence
from typing import Any

from pedlab.core.scenes import Scene
from pedlab.detection.detector import Detector
from pedlab.recipes.streams import stream
from pedlab.training.sampling import Windows, random_boxes, sample_negatives, sample_positives


def train_cascade(
    cascade: Mapping[str, Any], scenes: Sequence[Scene], seed: int, threads: int = 1
) -> tuple[Detector, Windows]:
    """An uncalibrated detector, and the windows of its last round.

    `cascade` has an experiment's `features`, `random_negatives`, `training`, `classifier` and
    `suppression`, and may have `collages`.
    """
    if collages := cascade.get("collages"):
        scenes = [*scenes, *collages.make(scenes, stream(seed, "collages"))]
    features, suppression = cascade["features"], cascade["suppression"]
    total, per_image = (cascade["random_negatives"][key] for key in ("negatives", "per_image"))
    boxes, rng = random_boxes(per_image), stream(seed, "sample")
    first = Windows(
        sample_positives(scenes, features, threads),
        sample_negatives(scenes, features, boxes, total, per_image, rng, threads),
    )
    classifier, last = cascade["training"].train(
        first, scenes, features, suppression, stream(seed, "train"), threads
    )
    if plugin := cascade["classifier"]:
        classifier = plugin.after(classifier, last.positives, last.negatives, seed)
    return Detector(features, classifier, suppression), last
