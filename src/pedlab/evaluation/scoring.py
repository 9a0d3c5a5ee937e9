"""Scoring by a data set's own rules."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.core.groups import FEWEST_GROUPS
from pedlab.core.scenes import Dataset, Scene
from pedlab.evaluation.average_precision import coco_aps, coco_rules, trapezoid_ap
from pedlab.evaluation.bootstrap import RESAMPLES, Estimate, Resamples
from pedlab.evaluation.matching import Candidates, Matches, match
from pedlab.evaluation.miss_rate import weighted_lamr
from pedlab.evaluation.probabilities import are_probabilities, is_cut_off
from pedlab.evaluation.summary import CALIBRATION_ERRORS, LABELS, PROBABILITY_METRICS, estimates


@dataclass(frozen=True, eq=False)
class Evaluation(Mapping[str, float]):
    """One detector's metrics, as a mapping from their names to their values."""

    matches: Matches
    estimates: dict[str, Estimate]
    """The same with intervals. Those of two detectors subtract to a paired difference."""
    notes: Sequence[str] = ()
    """What a reader of these figures must know."""

    def __getitem__(self, name: str) -> float:
        return self.estimates[name].value

    def __iter__(self) -> Iterator[str]:
        return iter(self.estimates)

    def __len__(self) -> int:
        return len(self.estimates)

    def __repr__(self) -> str:
        return f"Evaluation({', '.join(f'{name}={value:.4f}' for name, value in self.items())})"


def match_test(dataset: Dataset, detections: pd.DataFrame) -> Matches:
    """`match` on the test scenes, by the data set's rules."""
    return match(dataset.test, detections, dataset.rules)


def score_detections(
    dataset: Dataset, detections: pd.DataFrame, intervals: bool = True, ap: bool = True
) -> Evaluation:
    """Every metric in `LABELS` that the detections allow; none if there are no people.

    Scores in 0..1 stand in for absent probabilities in the calibration errors.
    """
    rules = dataset.rules
    candidates = Candidates.of(dataset.test, detections, rules)
    matches = candidates.matches(rules)
    if not matches.people.any():
        return Evaluation(matches, {})
    resamples = Resamples.of(matches, count=RESAMPLES * intervals)
    found = estimates({"lamr": weighted_lamr}, matches, resamples)
    notes = [*group_notes(matches)] if intervals else []
    if ap:
        found |= _average_precisions(dataset, detections, intervals, candidates)
    del candidates

    judged, metrics = matches, CALIBRATION_ERRORS | PROBABILITY_METRICS
    if matches.probability is None and len(matches.score) and are_probabilities(matches.score):
        judged, metrics = replace(matches, probability=matches.score), CALIBRATION_ERRORS
    if judged.probability is not None:
        found |= estimates(metrics, judged, resamples)
        if is_cut_off(judged):
            found["calibration_error"] = Estimate.of(np.full(len(resamples.weights), np.nan))
            notes.append(
                "The doubtful detections are absent, so calibration errors would flatter; "
                "keep the detections down to a probability of 0.1."
            )
    return Evaluation(matches, {name: found[name] for name in LABELS if name in found}, notes)


def average_precisions(
    dataset: Dataset, detections: pd.DataFrame, intervals: bool = True
) -> dict[str, Estimate]:
    """`ap`, `ap50` and `ap75` on the test scenes as pycocotools gives them, each 0..1.

    Ignore regions are its crowds. Where the rules say so, `ap50` is the benchmark's own.
    """
    return _average_precisions(dataset, detections, intervals, None)


def group_notes(matches: Matches) -> Iterator[str]:
    """What the intervals rest on, if that is not single images."""
    if matches.group is None:
        return
    groups = matches.group.max() + 1
    if groups >= FEWEST_GROUPS:
        yield f"Close images are alike, so intervals resample {groups} groups of them."
    else:
        yield (
            "The same people recur throughout these frames, so intervals show only how parts of "
            "this footage differ; other footage may differ more."
        )


def scale_heights(detections: pd.DataFrame, factor: float) -> pd.DataFrame:
    """Shrink padded boxes about their centres."""
    if not 0 < factor < np.inf:
        raise PedlabError(f"a height scale must be a positive number, not {factor}")
    if factor == 1:
        return detections
    growth = (factor - 1) * detections["h"]
    return detections.assign(y=detections["y"] - growth / 2, h=detections["h"] + growth)


def _average_precisions(
    dataset: Dataset, detections: pd.DataFrame, intervals: bool, own: Candidates | None
) -> dict[str, Estimate]:
    """`own` are the candidates under the data set's rules, if they are at hand."""
    rules, scenes, count = dataset.rules, _by_coco_id(dataset.test), RESAMPLES * intervals
    alike = scenes is dataset.test and rules.aspect is None and not rules.clip
    plain = own if own and alike else Candidates.of(scenes, detections, coco_rules(rules))
    if not plain.ranked.people.any():
        raise PedlabError("the scenes hold no people, so they have no average precision")
    found = coco_aps(plain, coco_rules(rules), Resamples.of(plain.ranked, count=count))
    if rules.trapezoid_ap:
        matches = own.matches(rules) if own else match_test(dataset, detections)
        found["ap50"] = trapezoid_ap(matches, Resamples.of(matches, count=count))
    return found


def _by_coco_id(scenes: Sequence[Scene]) -> Sequence[Scene]:
    """The order in which pycocotools takes equal scores."""
    ids = [scene.coco_id for scene in scenes]
    if {*map(type, ids)} not in ({int}, {str}) or ids == sorted(cast(list[int], ids)):
        return scenes
    return sorted(scenes, key=lambda scene: cast(int, scene.coco_id))
