"""A new cascade for a camera, where the shipped models' people are of no help."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from pedlab.adaptation.adapting import adapt
from pedlab.adaptation.folds import Folds
from pedlab.adaptation.frames import people_in, usable_frames
from pedlab.adaptation.outcome import Outcome
from pedlab.adaptation.settings import Adapting
from pedlab.adaptation.workers import Workers
from pedlab.core.scenes import Dataset, Scene
from pedlab.detection.detector import Detector
from pedlab.detection.nms import GreedyNms
from pedlab.features.acf import Acf
from pedlab.features.window import STRIDE
from pedlab.learners.logitboost import LogitBoost
from pedlab.training.augmentation import jittered
from pedlab.training.mining import Mining
from pedlab.training.sampling import Windows, random_boxes, sample_negatives, sample_positives

FEWEST_PEOPLE = 300

_HEIGHTS = 36, 100  # of the window's person
_WINDOW = 1.28, 0.64  # in those heights
_POSITIVES, _NEGATIVES = 3000, 3000
_JITTER = 0.015
_LEARNER = LogitBoost(512, feature_share=1 / 16, bins=64, shrinkage=0.25)


def from_scratch(
    rival: Detector,
    dataset: Dataset,
    *,
    max_missed: float | None = None,
    seed: int = 0,
    workers: Workers | None = None,
    settings: Adapting | None = None,
) -> Outcome:
    """The earlier frames train a cascade, which is then adapted to the last two fifths.

    `Outcome.before` is the figure of `rival` on those, and the new detector may well be worse.
    """
    workers = workers or Workers()
    folds = Folds(usable_frames(dataset.train, FEWEST_PEOPLE), dataset.rules, workers)
    last = folds.fold >= round(0.6 * folds.count)
    earlier, later = [*compress(folds.scenes, ~last)], [*compress(folds.scenes, last)]
    whole = {scene.group for scene in dataset.train if not scene.crop}
    earlier += [crop for crop in dataset.train if crop.group not in whole]
    workers.say(f"Training a cascade on {len(earlier)} frames")
    cascade = _cascade(earlier, np.random.default_rng(seed), workers.threads)
    return adapt(
        replace(cascade, trained_on=f"{len(earlier)} earlier frames, from scratch"),
        replace(dataset, train=later),
        max_missed=max_missed,
        seed=seed,
        workers=workers,
        settings=settings,
        rival=rival,
    )


def window_for(scenes: Sequence[Scene]) -> Acf:
    """Features whose person is a little smaller than nearly all of these."""
    heights = np.concatenate([scene.people[:, 3] for scene in scenes])
    person = int(np.clip(0.9 * np.percentile(heights, 5), *_HEIGHTS))
    height, width = (STRIDE * round(side * person / STRIDE) for side in _WINDOW)
    return Acf(height, width, person)


def _cascade(scenes: Sequence[Scene], rng: np.random.Generator, threads: int) -> Detector:
    features, suppression = window_for(scenes), GreedyNms(0.65, merge=0.5)
    copies = _POSITIVES // (2 * people_in(scenes))
    per_image = max(25, _NEGATIVES // len(scenes))

    def vary(boxes: np.ndarray) -> np.ndarray:
        return np.vstack([boxes, jittered(boxes.repeat(copies, axis=0), _JITTER, rng)])

    windows = Windows(
        sample_positives(scenes, features, vary=vary),  # on one thread, which keeps `rng` in order
        sample_negatives(
            scenes, features, random_boxes(per_image), _NEGATIVES, per_image, rng, threads
        ),
    )
    mining = Mining(_LEARNER, (32, 128), _NEGATIVES, per_image, 2 * _NEGATIVES, 200, 0.005, 0.01)
    cascade, _ = mining.train(windows, scenes, features, suppression, rng, threads)
    return Detector(features, cascade, suppression)
