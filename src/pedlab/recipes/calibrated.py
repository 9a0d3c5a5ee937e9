"""The last step of every method: probabilities, fitted on scenes that the model has not seen."""

from dataclasses import replace

import pandas as pd

from pedlab.calibration.unlabelled import platt_for_scenes
from pedlab.core.rules import Rules
from pedlab.core.scenes import Dataset, Scene
from pedlab.detection.detector import Detector
from pedlab.detection.review_cascade import ReviewCascade
from pedlab.detection.tables import detect_scenes
from pedlab.recipes.caveats import data_caveat
from pedlab.recipes.holdout import Holdout
from pedlab.training.views import View

_NOTABLY_SMALLER = 0.8


def held_out_detections(
    holdout_model: Detector, dataset: Dataset, holdout: Holdout, threads: int = 1
) -> tuple[list[Scene], pd.DataFrame, Rules]:
    """The calibration scenes, what it finds in them, and how boxes are matched there.

    If it finds smaller people than the data set boxes, the scenes come shrunk to that size as well.
    """
    scenes = holdout.calibration_scenes(dataset.train)
    found = detect_scenes(holdout_model.from_height(dataset.min_height), scenes, threads)
    if holdout_model.shortest < dataset.min_height * _NOTABLY_SMALLER:
        shrunk = [_zoomed(scene, holdout_model.shortest / dataset.min_height) for scene in scenes]
        found = pd.concat([found, detect_scenes(holdout_model, shrunk, threads)], ignore_index=True)
        scenes += shrunk
    return scenes, found, Rules(aspect=dataset.rules.aspect)


def _zoomed(scene: Scene, zoom: float) -> Scene:
    image, zoomed = View(scene, False, zoom).open()
    return replace(zoomed, name=f"{scene.name}, shrunk", read=lambda: image, size=None)


def calibrated(
    detector: Detector,
    holdout_model: Detector,
    dataset: Dataset,
    holdout: Holdout,
    scale: float = 1,
    threads: int = 1,
) -> Detector:
    """`detector`, with the probabilities of a model like it that never saw the hold-out."""
    # A review's weights come from a logistic regression, so its scores are log-odds already.
    slope = 1 if isinstance(holdout_model.review, ReviewCascade) else None
    platt = platt_for_scenes(*held_out_detections(holdout_model, dataset, holdout, threads), slope)
    return replace(detector, calibrator=platt, trained_on=data_caveat(dataset, scale))
