"""Which detections are people, by the rules of the Caltech benchmark (Dollár et al. 2012)."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from pedlab.core.boxes import ASPECT
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Matches:
    """The detections that count, by falling score. Those on ignore regions are left out."""

    row: np.ndarray
    """Position in the table of detections."""
    image: np.ndarray
    """Position among the scenes."""
    score: np.ndarray
    probability: np.ndarray | None
    hit: np.ndarray
    """True for a person, False for a false positive."""
    people: np.ndarray
    """The number of people in each scene."""


def match(scenes: Sequence[Scene], detections: "pd.DataFrame", overlap: float = 0.5) -> Matches:
    """Match `image,x,y,w,h,score[,probability]` rows, whose `image` is a scene's name."""
    image = _scene_positions(scenes, detections["image"])
    values = detections[["x", "y", "w", "h", "score"]].to_numpy(float)
    if not np.isfinite(values).all() or (values[:, 2:4] < 0).any():
        raise PedlabError("detections must be finite numbers, with no negative size")
    row = np.lexsort((image, -values[:, 4]))
    image, boxes = image[row], _standard_width(values[row, :4])

    people = np.array([len(scene.people) for scene in scenes])
    people_boxes = _standard_width(np.concatenate([scene.people for scene in scenes]))
    hit = _claim_people(boxes, image, people_boxes, people, overlap)
    counted = hit | ~_on_ignored(boxes, image, scenes, overlap)

    row = row[counted]
    probability = None
    if "probability" in detections:
        probability = detections["probability"].to_numpy(float)[row]
    return Matches(row, image[counted], values[row, 4], probability, hit[counted], people)


def _scene_positions(scenes: Sequence[Scene], names: "pd.Series") -> np.ndarray:
    positions = {scene.name: position for position, scene in enumerate(scenes)}
    if not scenes or len(positions) < len(scenes):
        raise PedlabError("matching needs at least one scene, and a different name for each")
    try:
        return np.array([positions[name] for name in names.tolist()], dtype=np.intp)
    except KeyError as error:
        raise PedlabError(f"detections on {error}, an image that the data set lacks") from None


def _standard_width(boxes: np.ndarray) -> np.ndarray:
    x, y, width, height = boxes.T
    growth = ASPECT * height - width
    return np.column_stack([x - growth / 2, y, width + growth, height])


def _claim_people(
    boxes: np.ndarray, image: np.ndarray, people: np.ndarray, counts: np.ndarray, overlap: float
) -> np.ndarray:
    candidates: list[tuple[int, float, int]] = []
    for box, person, shared in _intersections(boxes, image, people, counts):
        iou = shared / (_area(boxes[box]) + _area(people[person]) - shared)
        close = iou >= overlap
        candidates += zip(
            box[close].tolist(), iou[close].tolist(), person[close].tolist(), strict=True
        )
    hit = np.zeros(len(boxes), dtype=bool)
    claimed = set()
    # Equal overlaps go to the later person, as in the benchmark's code.
    for claimant, _, target in sorted(candidates, key=lambda c: (c[0], -c[1], -c[2])):
        if target not in claimed and not hit[claimant]:
            claimed.add(target)
            hit[claimant] = True
    return hit


def _on_ignored(
    boxes: np.ndarray, image: np.ndarray, scenes: Sequence[Scene], overlap: float
) -> np.ndarray:
    regions = np.concatenate([scene.ignored for scene in scenes])
    counts = np.array([len(scene.ignored) for scene in scenes])
    covered = np.zeros(len(boxes), dtype=bool)
    for box, _, shared in _intersections(boxes, image, regions, counts):
        covered[box] |= shared / _area(boxes[box]) >= overlap
    return covered


def _intersections(
    boxes: np.ndarray, image: np.ndarray, truths: np.ndarray, counts: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Rows of boxes and of truths that meet, and their shared area.

    Step k pairs every box with its image's k-th truth, so all images go at once in flat memory.
    """
    first = np.cumsum(counts) - counts
    box = np.arange(len(boxes))
    for k in range(counts.max()):
        box = box[counts[image[box]] > k]
        truth = first[image[box]] + k
        a, b = boxes[box], truths[truth]
        far_corner = np.minimum(a[:, :2] + a[:, 2:], b[:, :2] + b[:, 2:])
        width, height = (far_corner - np.maximum(a[:, :2], b[:, :2])).T
        meet = (width > 0) & (height > 0)
        yield box[meet], truth[meet], (width * height)[meet]


def _area(boxes: np.ndarray) -> np.ndarray:
    return boxes[:, 2] * boxes[:, 3]
