"""Why a detector fails: its errors by kind, and the LAMR that mending each kind would win."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene
from pedlab.evaluation.bootstrap import Estimate, Resamples
from pedlab.evaluation.error_kinds import (
    FALSE_KINDS,
    MISS_KINDS,
    OCCLUDED_BELOW,
    SMALL_BELOW,
    FalsePositives,
    People,
)
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.miss_rate import weighted_lamr

_HEIGHTS = (0, 30, 50, SMALL_BELOW, 120, 200, 400, np.inf)
_BESIDE_IOU = 0.2
_VISIBILITIES = (0, 0.35, 0.65, OCCLUDED_BELOW, 0.99, np.inf)


@dataclass(frozen=True, eq=False)
class Kind:
    """One kind of false positive or of miss."""

    members: np.ndarray
    """Positions among the false positives, or among the people, worst first. The people are
    those who are still missed at 1 FPPI."""
    count: int
    """All the false positives, or the people whom no detection finds."""
    count_at_1_fppi: int
    """The same when detections are kept down to one false positive an image."""
    lamr_gain: Estimate
    """By how much the LAMR, 0..1, would fall if this kind alone were mended."""


@dataclass(frozen=True)
class Band:
    """The people whose height or visibility is from `low` up to, but not at, `high`."""

    low: float
    high: float | None
    people: int
    missed: int
    """At 1 FPPI."""
    lamr_gain: float


@dataclass(frozen=True, eq=False)
class Errors:
    """One detector's errors. A rank is a position in `matches`, so 0 is the best score.

    >>> from pedlab.evaluation.matching import match
    >>> scenes = [Scene("a", list, "a", people=np.array([[50.0, 50, 41, 100]]))]
    >>> found = pd.DataFrame({"image": "a", "x": [50, 52], "y": 50, "w": 41, "h": 100, "score": 1})
    >>> Errors.of(scenes, found, match(scenes, found)).kinds["duplicate"].count
    1
    """

    scenes: Sequence[Scene]
    matches: Matches
    boxes: np.ndarray
    """(ranks, 4)"""
    people: People
    false: FalsePositives
    false_rank: np.ndarray
    found_rank: np.ndarray
    """Of the detection that finds each person; one past the last if none does."""

    @classmethod
    def of(cls, scenes: Sequence[Scene], detections: pd.DataFrame, matches: Matches) -> "Errors":
        """`matches` are what `match` gave for these scenes and detections."""
        if matches.person is None or not matches.people.any():
            raise PedlabError("errors can be sorted only where the scenes hold people")
        boxes = np.column_stack([detections[side].to_numpy(float)[matches.row] for side in "xywh"])
        people, false_rank = People.of(scenes), np.flatnonzero(~matches.hit)
        image = matches.image[false_rank]
        false = FalsePositives.of(boxes[false_rank], image, people, matches.rules)
        found_rank = np.full(len(people.boxes), len(matches.hit))
        found_rank[matches.person[matches.hit]] = np.flatnonzero(matches.hit)
        return cls(scenes, matches, boxes, people, false, false_rank, found_rank)

    @cached_property
    def lamr(self) -> Estimate:
        """As the detections are, 0..1."""
        return self._lamr_of(self.matches)

    @cached_property
    def end_rank(self) -> int:
        """How many detections lie within 1 FPPI, the last point that the LAMR reads."""
        allowed = len(self.scenes) - self.matches.rules.read_above
        return int(np.append(self.false_rank[allowed:][:1], len(self.matches.hit))[0])

    @cached_property
    def missed(self) -> np.ndarray:
        """A mask of the people who are not found by 1 FPPI."""
        return self.found_rank >= self.end_rank

    @cached_property
    def kinds(self) -> dict[str, Kind]:
        """Each of `FALSE_KINDS` and `MISS_KINDS`. Their gains do not add up."""
        kinds = {}
        for name in (*FALSE_KINDS, *MISS_KINDS):
            members = self._members(name)
            if name in FALSE_KINDS:
                counts = len(members), int((self.false_rank[members] < self.end_rank).sum())
            else:
                counts = int((self.found_rank[members] == len(self.boxes)).sum()), len(members)
            mended = self._lamr_of(self.mended(name)) if len(members) else self.lamr
            kinds[name] = Kind(members, *counts, self.lamr - mended)
        return kinds

    @cached_property
    def bands(self) -> dict[str, list[Band]]:
        """Misses by `height` in pixels, by `visibility`, and by `border`, which is 0 or 1."""
        return {
            "height": self._bands(self.people.boxes[:, 3], _HEIGHTS),
            "visibility": self._bands(self.people.visibility, _VISIBILITIES),
            "border": self._bands(self.people.on_border, (0, 1, np.inf)),
        }

    @cached_property
    def height_ratio(self) -> float | None:
        """A box's median height over its person's, among those found or misplaced by 1 FPPI."""
        misplaced, heights = self._members("misplaced"), self.people.boxes[:, 3]
        rank = np.append(self.found_rank, self.false_rank[misplaced])
        heights = np.append(heights, heights[self.false.nearest[misplaced]])
        within = rank < self.end_rank
        ratios = self.boxes[rank[within], 3] / heights[within]
        return float(np.median(ratios)) if len(ratios) else None

    @cached_property
    def unlabelled(self) -> np.ndarray:
        """Positions among the false positives that may be people without a label, likeliest first.

        They lie on the background or beside a person, and have a score, a height and a shape like
        those of the boxes on people.
        """
        hits = np.flatnonzero(self.matches.hit)
        if not len(hits):
            return np.empty(0, int)
        apart = (self.false.kind >= FALSE_KINDS.index("misplaced")) & (self.false.iou < _BESIDE_IOU)
        likely = np.flatnonzero(apart & (self.false_rank < np.quantile(hits, 0.95)))
        usual, sizes = self.boxes[hits, 2:], self.false.boxes[likely, 2:]
        narrowest, widest = np.quantile(usual[:, 0] / usual[:, 1], [0.01, 0.99]) * (0.75, 1.33)
        width, height = sizes.T
        shaped = (narrowest * height <= width) & (width <= widest * height)
        return likely[shaped & (height >= 0.75 * np.quantile(usual[:, 1], 0.01))]

    def mended(self, kind: str) -> Matches:
        """The matches without one kind of error.

        False positives are dropped, but a misplaced or merged box first finds its people, unless a
        better box does. Missed people are found with the best score.
        """
        if kind in MISS_KINDS:
            return self._finding(self._members(kind))
        dropped = self.false.kind == FALSE_KINDS.index(kind)
        box, person = self.false.meant
        found_rank = self.found_rank.copy()
        np.minimum.at(found_rank, person[dropped[box]], self.false_rank[box[dropped[box]]])
        return self._with(self.false_rank[~dropped], found_rank)

    @cached_property
    def _resamples(self) -> Resamples:
        return Resamples.of(self.matches)

    def _lamr_of(self, matches: Matches, samples: int | None = None) -> Estimate:
        weights = self._resamples.weights[:samples]
        return Estimate.of(weighted_lamr(self._resamples.pool(matches), weights))

    def _members(self, kind: str) -> np.ndarray:
        if kind in FALSE_KINDS:
            return np.flatnonzero(self.false.kind == FALSE_KINDS.index(kind))
        members = np.flatnonzero(self.missed & (self.people.kind == MISS_KINDS.index(kind)))
        seen_height = (self.people.boxes[:, 3] * self.people.visibility)[members]
        return members[np.argsort(-seen_height, kind="stable")]

    def _bands(self, values: np.ndarray, edges: Sequence[float]) -> list[Band]:
        bands = []
        for low, high in pairwise(edges):
            if (inside := (low <= values) & (values < high)).any():
                missed = np.flatnonzero(inside & self.missed)
                gain = self.lamr.value - self._lamr_of(self._finding(missed), samples=1).value
                end = high if high < np.inf else None
                bands.append(Band(low, end, int(inside.sum()), len(missed), gain))
        return bands

    def _finding(self, people: np.ndarray) -> Matches:
        found_rank = self.found_rank.copy()
        found_rank[people] = -1
        return self._with(self.false_rank, found_rank)

    def _with(self, false_rank: np.ndarray, found_rank: np.ndarray) -> Matches:
        """Matches with these false positives and finds. Minus the rank stands for the score."""
        false_rank = false_rank[: 10 * len(self.scenes) + 10_000]  # far past what the LAMR reads
        person = np.flatnonzero(found_rank < len(self.boxes))
        rank = np.append(false_rank, found_rank[person])
        image = np.append(self.matches.image[false_rank], self.people.image[person])
        order = np.argsort(rank, kind="stable")
        given = self.matches
        return Matches(
            row=order,
            image=image[order],
            score=-rank[order].astype(float),
            probability=None,
            hit=order >= len(false_rank),
            people=given.people,
            group=given.group,
            rules=given.rules,
        )
