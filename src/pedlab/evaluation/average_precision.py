"""Average precision, as pycocotools gives it for one class, and as CrowdHuman's code does."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from pedlab.core.rules import Rules
from pedlab.evaluation.bootstrap import Estimate, Resamples, mean, ratio, running_counts
from pedlab.evaluation.matching import Candidates, Matches

# Spelt as in pycocotools, since the last bit decides ties.
_OVERLAPS = np.linspace(0.5, 0.95, 10).tolist()
_RECALLS = np.linspace(0, 1, 101)
_RESAMPLED_POINTS = 128

Area = Callable[[np.ndarray, np.ndarray], np.ndarray]
"""Under each row of (samples, points) recalls and precisions."""


def coco_rules(rules: Rules) -> Rules:
    """Plain IoU and 100 detections an image, within the heights of `rules`."""
    return Rules(aspect=None, max_detections=100, heights=rules.heights)


def coco_aps(candidates: Candidates, rules: Rules, resamples: Resamples) -> dict[str, Estimate]:
    """`ap`, `ap50` and `ap75`, of candidates that were made under these `coco_rules`."""
    ranked, eligible = resamples.pool(candidates.ranked), candidates.eligible(rules)
    each = []
    for overlap in _OVERLAPS:
        counted, won = candidates.assign(replace(rules, overlap=overlap), eligible)
        hits = np.sort(candidates.pairs[0][won])
        each.append(_estimate(_interpolated_area, ranked, hits, counted, resamples.weights))
    return {"ap": mean(each), "ap50": each[0], "ap75": each[5]}


def trapezoid_ap(matches: Matches, resamples: Resamples) -> Estimate:
    """The area under the curve of precision against recall, from the first detection on."""
    hits, counted = np.flatnonzero(matches.hit), np.ones(len(matches.hit), bool)
    return _estimate(_trapezoid_area, resamples.pool(matches), hits, counted, resamples.weights)


def _estimate(
    area: Area, ranked: Matches, hits: np.ndarray, counted: np.ndarray, weights: np.ndarray
) -> Estimate:
    """The value is exact. Resamples move it by as much as they move a curve of fewer points."""
    # The curve just before each hit, and at it.
    before = np.arange(len(hits)), hits - np.searchsorted(np.flatnonzero(~counted), hits)
    found, seen = (np.column_stack([each, each + 1]).reshape(1, -1) for each in before)
    value = area(found / ranked.people.sum(), ratio(found, seen))[0]
    if len(weights) == 1 or not len(hits):
        return Estimate.of(np.full(len(weights), value))

    last = np.unique(np.linspace(0, len(hits) - 1, _RESAMPLED_POINTS).astype(int))
    found = running_counts(weights, ranked.image[hits], np.ones(len(hits)), last + 1)
    seen = running_counts(weights, ranked.image, counted, hits[last] + 1)
    areas = area(ratio(found, (weights @ ranked.people)[:, None]), ratio(found, seen))
    areas[weights @ ranked.people == 0] = np.nan
    return Estimate(float(value), (value + areas[1:] - areas[0]).clip(0, 1))


def _interpolated_area(recall: np.ndarray, precision: np.ndarray) -> np.ndarray:
    """The mean, over 101 recalls, of the best precision at that recall or a higher one."""
    best = np.fmax.accumulate(precision[:, ::-1], axis=1)[:, ::-1]
    reached = np.diff(np.searchsorted(_RECALLS, recall, side="right"), prepend=0)
    return np.nansum(best * reached, axis=1) / len(_RECALLS)


def _trapezoid_area(recall: np.ndarray, precision: np.ndarray) -> np.ndarray:
    return np.nansum(np.diff(recall) * (precision[:, 1:] + precision[:, :-1]) / 2, axis=1)
