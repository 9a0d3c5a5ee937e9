"""The models of "Introspective Classification", which start from an experiment's mined windows."""

from collections.abc import Sequence

from pedlab.core.scenes import Scene
from pedlab.detection.detector import Detector
from pedlab.recipes.streams import stream
from pedlab.training.budgeted_mining import BudgetedMining
from pedlab.training.mining import Mining
from pedlab.training.sampling import Windows


def train_from(
    training: Mining | BudgetedMining,
    base: Detector,
    windows: Windows,
    scenes: Sequence[Scene],
    seed: int,
    threads: int = 1,
) -> Detector:
    """Another classifier for the features and suppression of `base`."""
    features, suppression, rng = base.features, base.suppression, stream(seed, "train")
    classifier, _ = training.train(windows, scenes, features, suppression, rng, threads)
    return Detector(features, classifier, suppression)
