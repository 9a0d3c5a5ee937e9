"""The models of "Introspective Classification", which start from an experiment's windows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pedlab.core.scenes import Scene
from pedlab.detection.detector import Detector
from pedlab.detection.soft_cascade import SoftCascade
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.recipes.streams import stream
from pedlab.training.budgeted_mining import BudgetedMining
from pedlab.training.mining import Mining
from pedlab.training.sampling import Windows

_MARGIN = 0.01  # a window that comes down to the floor itself is rejected


def train_from(
    training: Mining | BudgetedMining | None,
    base: Detector,
    windows: Windows,
    scenes: Sequence[Scene],
    seed: int,
    threads: int = 1,
) -> Detector:
    """Another classifier for the features and suppression of `base`, or without `training` its own.

    Boosted trees get a floor that suits their scores.
    """
    features, suppression, classifier = base.features, base.suppression, base.classifier
    if training:
        rng = stream(seed, "train")
        classifier, _ = training.train(windows, scenes, features, suppression, rng, threads)
    if isinstance(classifier, SoftCascade):
        classifier = passing(classifier, windows.positives)
    return Detector(features, classifier, suppression)


def passing(cascade: SoftCascade, people: np.ndarray) -> SoftCascade:
    """The cascade, with its floor lowered until all these (n, features) windows reach the end."""
    trees = cascade.trees
    singles = zip(
        trees.features[:, None], trees.thresholds[:, None], trees.leaves[:, None], strict=True
    )
    votes = np.array([BoostedTrees(*tree).decision_function(people) for tree in singles])
    lowest = np.cumsum(votes + cascade.drift, axis=0).min()
    return replace(cascade, floor=min(cascade.floor, float(lowest) - _MARGIN))


def with_drift(detector: Detector, drift: float | None) -> Detector:
    """The same trees in a soft cascade of that drift. Any other detector stays as it is."""
    if drift is None or not isinstance(cascade := detector.classifier, SoftCascade):
        return detector
    return replace(detector, classifier=replace(cascade, drift=drift))
