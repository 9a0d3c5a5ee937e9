"""What kind of error a false positive or a missed person is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pedlab.core.overlaps import intersections, overlaps, reshaped
from pedlab.core.rules import Rules
from pedlab.core.scenes import Scene

FALSE_KINDS = ("duplicate", "merged", "part", "misplaced", "background")
MISS_KINDS = ("border", "occluded", "small", "plain")
"""An error is of the first kind that fits it."""

NEAR_IOU = 0.1
PART_INSIDE = PART_HEIGHT = 0.6
OCCLUDED_BELOW = 0.8
SMALL_BELOW = 80
"""Caltech's "near" people start here, in pixels."""

_ON_SOMEBODY_ELSE_IOU = 0.3


@dataclass(frozen=True, eq=False)
class People:
    """Everybody in some scenes, in order, with what makes each of them hard to find."""

    boxes: np.ndarray
    image: np.ndarray
    counts: np.ndarray
    """How many each scene has."""
    visibility: np.ndarray
    visibility_is_estimated: bool
    on_border: np.ndarray

    @classmethod
    def of(cls, scenes: Sequence[Scene]) -> "People":
        """A scene of unknown size has only its left and top borders."""
        counts = np.array([len(scene.people) for scene in scenes])
        boxes = np.concatenate([scene.people for scene in scenes], dtype=float)
        image = np.repeat(np.arange(len(scenes)), counts)
        sizes = np.array([scene.size or (np.inf, np.inf) for scene in scenes], float)[image]
        gaps = np.hstack([boxes[:, :2], sizes - boxes[:, :2] - boxes[:, 2:]])
        on_border = gaps.min(axis=1) <= 1 + 0.02 * boxes[:, 3]
        given = [scene.visibility for scene in scenes if len(scene.people)]
        known = [each for each in given if each is not None]
        estimated = len(known) < len(given)
        visibility = _uncovered(boxes, image, counts) if estimated else np.concatenate(known)
        return cls(boxes, image, counts, visibility, estimated, on_border)

    @property
    def kind(self) -> np.ndarray:
        """Each person's position in `MISS_KINDS`, should they be missed."""
        small = self.boxes[:, 3] < SMALL_BELOW
        return np.select([self.on_border, self.visibility < OCCLUDED_BELOW, small], [0, 1, 2], 3)


@dataclass(frozen=True, eq=False)
class FalsePositives:
    """False positives by falling score."""

    boxes: np.ndarray
    image: np.ndarray
    kind: np.ndarray
    """Position in `FALSE_KINDS`."""
    nearest: np.ndarray
    """The person whom each overlaps most, or -1."""
    iou: np.ndarray
    """With that person, as the rules shape boxes."""
    meant: tuple[np.ndarray, np.ndarray]
    """Pairs of a merged or misplaced box and a person whom it would find if it were mended."""

    @classmethod
    def of(
        cls, boxes: np.ndarray, image: np.ndarray, people: People, rules: Rules
    ) -> "FalsePositives":
        """From the (n, 4) boxes that the matcher left without a person, and their scenes."""
        nearest, iou = _nearest_people(boxes, image, people, rules)
        box, person, shared = intersections(boxes, image, people.boxes, people.counts)
        relative_height = boxes[box, 3] / people.boxes[person, 3]
        inside = shared >= PART_INSIDE * _areas(boxes)[box]
        inside &= (person == nearest[box]) | (iou[box] < _ON_SOMEBODY_ELSE_IOU)
        part = np.bincount(box, inside & (relative_height <= PART_HEIGHT), len(boxes)) > 0
        held = (shared >= _areas(people.boxes)[person] / 3) & (relative_height <= 2)
        box, person = box[held], person[held]
        merged = _fits_several(boxes, box, people.boxes[person])
        duplicate = iou > rules.overlap if rules.strict else iou >= rules.overlap
        kind = np.select([duplicate, merged, part, iou >= NEAR_IOU], [0, 1, 2, 3], 4)

        joint = kind[box] == FALSE_KINDS.index("merged")
        misplaced = np.flatnonzero(kind == FALSE_KINDS.index("misplaced"))
        meant = np.append(box[joint], misplaced), np.append(person[joint], nearest[misplaced])
        return cls(boxes, image, kind, nearest, iou, meant)


def _nearest_people(
    boxes: np.ndarray, image: np.ndarray, people: People, rules: Rules
) -> tuple[np.ndarray, np.ndarray]:
    truth = people.boxes
    if rules.aspect is not None:
        boxes, truth = reshaped(boxes, rules.aspect), reshaped(truth, rules.aspect)
    box, person, iou = overlaps(boxes, image, truth, people.counts)
    nearest, greatest = np.full(len(boxes), -1), np.zeros(len(boxes))
    np.maximum.at(greatest, box, iou)
    best = iou == greatest[box]
    nearest[box[best]] = person[best]
    return nearest, greatest


def _areas(boxes: np.ndarray) -> np.ndarray:
    return boxes[:, 2] * boxes[:, 3]


def _fits_several(boxes: np.ndarray, box: np.ndarray, held: np.ndarray) -> np.ndarray:
    """Which boxes match the box round all the people whom they hold, better than any one of them.

    `box` and `held` pair positions in `boxes`, in order, with the boxes of those people.
    """
    fits = np.zeros(len(boxes), bool)
    if len(box):
        which, starts = np.unique(box, return_index=True)
        first = np.minimum.reduceat(held[:, :2], starts)
        last = np.maximum.reduceat(held[:, :2] + held[:, 2:], starts)
        joint = _paired_ious(boxes[which], np.hstack([first, last - first]))
        single = np.maximum.reduceat(_paired_ious(boxes[box], held), starts)
        fits[which] = (joint >= 0.5) & (joint > single + 0.1)
    return fits


def _paired_ious(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    ends = np.minimum(boxes[:, :2] + boxes[:, 2:], others[:, :2] + others[:, 2:])
    shared = (ends - np.maximum(boxes[:, :2], others[:, :2])).prod(axis=1)
    return shared / (_areas(boxes) + _areas(others) - shared)


def _uncovered(boxes: np.ndarray, image: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """The share of each person's box that the most covering person in front leaves free."""
    behind, other, shared = intersections(boxes, image, boxes, counts)
    feet = boxes[:, 1] + boxes[:, 3]
    in_front = (feet[other] >= feet[behind]) & (other != behind)  # nearer people stand lower
    covered = np.zeros(len(boxes))
    np.maximum.at(covered, behind[in_front], (shared / _areas(boxes)[behind])[in_front])
    return 1 - covered
