"""Runs 2 and 6 under every reading that shares one pool.

Choices that act after training share a cascade and a scan, so they cost little.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any, cast

import numpy as np
import pandas as pd

from pedlab.core.scenes import Dataset, Scene
from pedlab.detection.detector import Detector
from pedlab.detection.rejectors import Rejectors
from pedlab.evaluation.bootstrap import RESAMPLES, Resamples
from pedlab.evaluation.miss_rate import weighted_lamr
from pedlab.evaluation.scoring import match_test
from pedlab.papers.fairtrain.readings.design import Design, Reading
from pedlab.papers.fairtrain.rejector_studies import count_survivors
from pedlab.papers.fairtrain.scanned import scan_scenes
from pedlab.parts import Part
from pedlab.recipes import fairtrain
from pedlab.recipes.holdout import Holdout
from pedlab.training.fairtrain.pool import Pool
from pedlab.training.fairtrain.samples import Samples

RUNS = BASELINE, BALANCED = "run 2", "run 6"
TEST, HOLDOUT, CAMERAS = "test", "hold-out", "cameras"
SIDE_FIGURES = ("tomek", "filter", "people lost", "first stage", "all stages", "cost")

Settings = Mapping[str, Any]
"""A row's, as `pedlab.recipes` takes them."""


@dataclass(frozen=True, eq=False)
class Measures(Part):
    """One seed's results under some readings."""

    seed: int
    readings: tuple[str, ...]
    quantities: tuple[str, ...]
    """Each run's LAMR on each set of scenes, such as "run 6, test", and run 6's side figures."""
    values: np.ndarray
    """(readings, quantities, 1 + resamples)"""


def camera_scenes(cameras: Mapping[str, Sequence[Scene]], person_height: float) -> list[Scene]:
    """Frames of several cameras as one set. People too small for the model are ignored."""
    scenes = []
    for camera, frames in cameras.items():
        for frame in frames:
            tall = frame.people[:, 3] >= person_height
            ignored = np.vstack([frame.ignored, frame.people[~tall]])
            name = f"{camera}/{frame.name}"
            scenes.append(Scene(name, frame.read, camera, frame.people[tall], ignored))
    return scenes


def measure(
    design: Design,
    selection: Reading,
    rows: Sequence[Settings],
    dataset: Dataset,
    cameras: Sequence[Scene],
    seed: int,
    threads: int = 1,
) -> Measures:
    """Under the readings with this one of `design.pools`. `rows` are run 2's and run 6's."""
    shared, runs = rows[-1], dict(zip(RUNS, rows, strict=True))
    features, holdout = shared["features"], Holdout.choose(dataset.train, seed, **shared["holdout"])
    chosen = design.changed(shared["selection"], "selection", selection)
    training_scenes = holdout.training_scenes(dataset.train)
    pool = fairtrain.extraction(chosen, features, training_scenes, seed, threads).whole()
    negatives = pool.clean_negatives()
    tomek_share = 1 - len(negatives) / len(pool.samples.negatives)

    readings = [each for each in design.readings if design.up_to("selection", each) == selection]
    trained = {
        (run, early): _train(design, early, row, pool, negatives, seed)
        for early in dict.fromkeys(design.up_to("cascade", each) for each in readings)
        for run, row in runs.items()
    }
    del pool

    @cache
    def cascade(run: str, reading: Reading) -> Rejectors:
        return design.changed(trained[run, design.up_to("cascade", reading)], "rejectors", reading)

    def most_lenient(run: str, early: Reading) -> Rejectors:
        heirs = (each for each in readings if design.up_to("cascade", each) == early)
        return min(map(partial(cascade, run), heirs), key=lambda each: each.least_scores.sum())

    held_out = [scene for scene in holdout.calibration_scenes(dataset.train) if len(scene.people)]
    found: dict[str, list[np.ndarray]] = {}
    for name, scenes in {TEST: dataset.test, HOLDOUT: held_out, CAMERAS: cameras}.items():
        if not scenes:
            continue
        scans = scan_scenes(features, [most_lenient(*key) for key in trained], scenes, threads)
        scan_of, scored = dict(zip(trained, scans, strict=True)), replace(dataset, test=scenes)
        for run, row in runs.items():
            tables = (
                scan_of[run, design.up_to("cascade", each)].detections(
                    cascade(run, each), design.changed(row["suppression"], "suppression", each)
                )
                for each in readings
            )
            found[f"{run}, {name}"] = list(_lamrs(scored, tables))

    side_figures: dict[tuple[Reading, bytes], list[np.ndarray]] = {}
    for reading in readings:
        classifier = cascade(BALANCED, reading)
        key = design.up_to("cascade", reading), classifier.least_scores.tobytes()
        if key not in side_figures:
            detector = Detector(features, classifier, shared["suppression"])
            side_figures[key] = _side_figures(detector, tomek_share, held_out, threads)
        for name, values in zip(SIDE_FIGURES, side_figures[key], strict=True):
            found.setdefault(name, []).append(values)
    values = np.array(list(found.values()), np.float32).swapaxes(0, 1)
    return Measures(seed, tuple(map(design.name, readings)), tuple(found), values)


def _train(
    design: Design, reading: Reading, row: Settings, pool: Pool, negatives: Samples, seed: int
) -> Rejectors:
    cascade = design.changed(row["cascade"], "cascade", reading)
    detector = fairtrain.train_on_pool({**row, "cascade": cascade}, pool, negatives, seed)
    return cast(Rejectors, detector.classifier)


def _lamrs(dataset: Dataset, tables: Iterable[pd.DataFrame]) -> Iterator[np.ndarray]:
    """As `estimate` gives them, with the resamples drawn only once."""
    resamples = None
    for table in tables:
        matches = match_test(dataset, table)
        resamples = resamples or Resamples.of(matches)
        yield weighted_lamr(resamples.pool(matches), resamples.weights)


def _side_figures(
    detector: Detector, tomek_share: float, scenes: Sequence[Scene], threads: int
) -> list[np.ndarray]:
    left = count_survivors(detector, scenes, threads)
    first, last = left.dropped_by_stage[0], left.dropped_by_stage[-1]
    estimates = left.dropped_by_filter, left.people_lost_to_filter, first, last, left.cost
    return [np.full(1 + RESAMPLES, tomek_share), *(each.values for each in estimates)]
