"""What happens inside a cascade of rejectors on whole scenes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from pedlab.core.parallel import thread_map
from pedlab.core.scenes import Dataset, Scene
from pedlab.detection.detector import Detector
from pedlab.detection.rejectors import EDGE_FEATURES, Rejectors
from pedlab.evaluation.bootstrap import Estimate, estimate, ratio, sample_weights
from pedlab.evaluation.miss_rate import weighted_lamr
from pedlab.evaluation.scoring import match_test
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import flat_offsets
from pedlab.papers.fairtrain.scanned import scan_scenes


@dataclass(frozen=True, eq=False)
class ThresholdCurve:
    """LAMR at each rejection threshold."""

    thresholds: np.ndarray
    test: tuple[Estimate, ...]
    holdout: tuple[Estimate, ...]


@dataclass(frozen=True, eq=False)
class Survivors:
    """Shares of windows, of people and of work, each with its resamples of the scenes."""

    dropped_by_filter: Estimate
    people_lost_to_filter: Estimate
    dropped_by_stage: tuple[Estimate, ...]
    """Of the windows past the filter, by each rejector and those before it."""
    cost: Estimate
    """Trees evaluated by all classifiers, over those evaluated by the first."""


def lamr_by_threshold(
    detector: Detector, dataset: Dataset, thresholds: Sequence[float], threads: int = 1
) -> tuple[Estimate, ...]:
    """One scan at the lowest threshold serves all: a window's weakest stage decides its fate."""
    cascade = cast(Rejectors, detector.classifier)
    lenient = replace(cascade, threshold=min(thresholds))
    (found,) = scan_scenes(detector.features, [lenient], dataset.test, threads)
    tables = (
        found.detections(replace(cascade, threshold=threshold), detector.suppression)
        for threshold in thresholds
    )
    return tuple(estimate(weighted_lamr, match_test(dataset, table)) for table in tables)


def count_survivors(detector: Detector, scenes: Sequence[Scene], threads: int = 1) -> Survivors:
    cascade = cast(Rejectors, detector.classifier)

    def count(scene: Scene) -> np.ndarray:
        pyramid = Pyramid(scene.read(), detector.features)
        windows = np.zeros(2 + len(cascade.stages))
        for level in pyramid.levels():
            offsets = flat_offsets(detector.features, level.maps)
            masks = cascade.survivors(level.maps, offsets, level.grid)
            windows += [np.prod(level.grid), *map(np.count_nonzero, masks)]
        kept = cascade.edge_filter.keeps(*pyramid.describe(scene.people)[:, -EDGE_FEATURES:].T)
        return np.array([len(kept), kept.sum(), *windows])

    totals = sample_weights(len(scenes), 0) @ np.array(list(thread_map(count, scenes, threads)))
    people, people_kept, windows, *alive = totals.T
    trees = [model.tree_count for model in (*cascade.stages, cascade.final)]
    return Survivors(
        Estimate.of(1 - ratio(alive[0], windows)),
        Estimate.of(1 - ratio(people_kept, people)),
        tuple(Estimate.of(1 - ratio(left, alive[0])) for left in alive[1:]),
        Estimate.of(ratio(np.dot(trees, alive), trees[0] * alive[0])),
    )
