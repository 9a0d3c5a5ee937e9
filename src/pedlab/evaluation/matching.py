"""Which detections are people: the one matcher behind every benchmark and metric."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.core.overlaps import intersections, overlaps, reshaped
from pedlab.core.rules import Rules
from pedlab.core.scenes import Scene

if TYPE_CHECKING:
    import pandas as pd

_PER_DETECTION = "row", "image", "score", "probability", "hit", "person", "iou"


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
    person: np.ndarray | None = None
    """Position among all the scenes' people, or -1 for a false positive."""
    iou: np.ndarray | None = None
    """With that person, or 0."""
    group: np.ndarray | None = None
    """Each scene's group, numbered from 0. None if every scene is its own."""
    rules: Rules = field(default_factory=Rules)
    pooled: np.ndarray | None = None
    """How many images each scene stands for, where `pool` has joined them."""

    @property
    def images(self) -> np.ndarray:
        """How many images each scene stands for."""
        return np.ones(len(self.people)) if self.pooled is None else self.pooled

    def select(self, kept: np.ndarray) -> "Matches":
        """Only some of the detections, by a mask or by positions. All the people remain."""
        columns = {name: getattr(self, name) for name in _PER_DETECTION}
        return replace(self, **{name: v[kept] for name, v in columns.items() if v is not None})

    def pool(self, unit: np.ndarray) -> "Matches":
        """With the scenes that share a number in `unit`, (scenes,), joined into one."""
        people, pooled = np.bincount(unit, self.people).astype(int), np.bincount(unit, self.images)
        return replace(self, image=unit[self.image], people=people, group=None, pooled=pooled)


def match(
    scenes: Sequence[Scene], detections: "pd.DataFrame", rules: Rules | None = None
) -> Matches:
    """Match `image,x,y,w,h,score[,probability]` rows, whose `image` is a scene's name.

    By falling score, each detection takes the free person whom it overlaps most. Boxes are in
    pixels. The rules are Caltech's (Dollár et al. 2012) unless others are given.
    """
    rules = rules or Rules()
    return Candidates.of(scenes, detections, rules).matches(rules)


@dataclass(frozen=True, eq=False)
class Candidates:
    """All detections by falling score, and what they overlap. It serves many thresholds."""

    ranked: Matches
    """As if none had found anybody."""
    sized: np.ndarray
    """Whether each is of a height that counts. The others overlap nothing."""
    covers: tuple[np.ndarray, np.ndarray]
    """Detections, and the share of each that an ignore region covers."""
    pairs: tuple[np.ndarray, np.ndarray, np.ndarray]
    """Detections, people and their IoUs. A detection's pairs are adjacent, by person."""

    @classmethod
    def of(cls, scenes: Sequence[Scene], detections: "pd.DataFrame", rules: Rules) -> "Candidates":
        """The boxes are chosen by height, shaped and clipped as `rules` say."""
        image = _scene_positions(scenes, detections["image"])
        boxes, score = _boxes_and_scores(detections)
        row = _by_falling_score(score, image)
        sized = (rules.heights[0] <= boxes[:, 3]) & (boxes[:, 3] < rules.heights[1])
        people, counts = _joined([scene.people for scene in scenes])
        regions, region_counts = _joined([scene.ignored for scene in scenes])
        if rules.clip:
            sizes = _image_sizes(scenes, detections, image)
            boxes = _clipped(boxes, sizes[image])
            people = _clipped(people, np.repeat(sizes, counts, axis=0))
            regions = _clipped(regions, np.repeat(sizes, region_counts, axis=0))
        if rules.aspect is not None:
            boxes, people = reshaped(boxes, rules.aspect), reshaped(people, rules.aspect)

        rank = np.empty_like(row)
        rank[row] = np.arange(len(row))
        # Detections that cannot count look for partners in an extra image, which is empty.
        where = image if sized.all() else np.where(sized, image, len(scenes))
        box, _, shared = intersections(boxes, where, regions, np.append(region_counts, 0))
        covers = rank[box], shared / (boxes[box, 2] * boxes[box, 3])
        box, person, iou = overlaps(boxes, where, people, np.append(counts, 0))
        pairs = rank[box], person, iou
        del boxes, rank, box  # with millions of detections, memory peaks below

        probability = None
        if "probability" in detections:
            probability = detections["probability"].to_numpy(float)[row]
        nobody = np.zeros(len(row), bool)
        ranked = Matches(
            row, image[row], score[row], probability, nobody, counts, group=_groups(scenes)
        )
        return cls(ranked, sized[row], covers, pairs)

    def matches(self, rules: Rules) -> Matches:
        """The outcome under rules that treat boxes as those given to `of` do."""
        counted, won = self.assign(rules, self.eligible(rules))
        matches = self.ranked.select(counted)
        box, people, ious = (each[won] for each in self.pairs)
        box = box - np.searchsorted(np.flatnonzero(~counted), box)
        person, iou = np.full(len(matches.row), -1, np.int32), np.zeros(len(matches.row))
        person[box], iou[box] = people, ious
        return replace(matches, hit=person >= 0, person=person, iou=iou, rules=rules)

    def eligible(self, rules: Rules) -> np.ndarray:
        """Which detections are of the right height, and among their image's best."""
        eligible = self.sized.copy()
        counts = np.bincount(self.ranked.image)
        if rules.max_detections is not None and (counts > rules.max_detections).any():
            place = np.arange(len(eligible)) - np.repeat(np.cumsum(counts) - counts, counts)
            eligible[_stable_order(self.ranked.image)[place >= rules.max_detections]] = False
        return eligible

    def assign(self, rules: Rules, eligible: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """A mask of the detections that count, and the positions of the pairs that are matched.

        Each round settles the detections whose favourite no better detection can still want. That
        gives what taking them one by one would.
        """
        enough = np.greater if rules.strict else np.greater_equal
        live = np.flatnonzero(enough(self.pairs[2], rules.overlap))
        live = live[eligible[self.pairs[0][live]]]
        won = np.zeros(len(self.pairs[0]), bool)
        hit, taken = np.zeros(len(eligible), bool), np.zeros(self.ranked.people.sum(), bool)
        while len(live):
            box, person, iou = (each[live] for each in self.pairs)
            first_suitor = np.full(len(taken), len(eligible))
            np.minimum.at(first_suitor, person, box)
            favourite = _greatest_of_runs(iou, box, first=rules.strict)
            settled = favourite[first_suitor[person[favourite]] == box[favourite]]
            won[live[settled]] = hit[box[settled]] = taken[person[settled]] = True
            free = np.flatnonzero(~taken[person])
            live = live[free[~hit[box[free]]]]
        counted = eligible.copy()
        counted[self.covers[0][enough(self.covers[1], rules.overlap)]] = False
        return counted | hit, np.flatnonzero(won)


def _greatest_of_runs(values: np.ndarray, runs: np.ndarray, first: bool) -> np.ndarray:
    """For each run of equal `runs`, the position of its first, or last, greatest value."""
    new = np.append(True, runs[1:] != runs[:-1])
    run = np.cumsum(new) - 1
    greatest = values[new]
    np.maximum.at(greatest, run, values)
    best = np.flatnonzero(values == greatest[run])
    changes = run[best[1:]] != run[best[:-1]]
    return best[np.append(True, changes) if first else np.append(changes, True)]


def _by_falling_score(score: np.ndarray, image: np.ndarray) -> np.ndarray:
    """Ties go by image, then by row. It equals `np.lexsort`, several times as fast."""
    if (image[1:] < image[:-1]).any():
        by_image = _stable_order(image)
        return by_image[_by_falling_score(score[by_image], image[by_image])]
    order = np.argsort(score)[::-1]
    falling = score[order]
    return _stable_order(np.cumsum(falling != np.append(falling[:1], falling[:-1])), order)


def _stable_order(keys: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
    """The rows by their keys, then by themselves. NumPy sorts values far faster than positions."""
    packed = keys << 32
    packed |= np.arange(len(keys)) if rows is None else rows
    packed.sort()
    packed &= 0xFFFFFFFF
    return packed


def _scene_positions(scenes: Sequence[Scene], images: "pd.Series") -> np.ndarray:
    positions = {scene.name: position for position, scene in enumerate(scenes)}
    if not scenes or len(positions) < len(scenes):
        raise PedlabError("matching needs at least one scene, and a different name for each")
    codes, names = images.factorize(use_na_sentinel=False)
    try:
        return np.array([positions[name] for name in names.tolist()], np.int64)[codes]
    except KeyError as error:
        raise PedlabError(f"detections on {error}, an image that the data set lacks") from None


def _boxes_and_scores(detections: "pd.DataFrame") -> tuple[np.ndarray, np.ndarray]:
    boxes = np.array([detections[side].to_numpy(float) for side in "xywh"]).T
    score = detections["score"].to_numpy(float)
    if not (np.isfinite(boxes).all() and np.isfinite(score).all()) or (boxes[:, 2:] < 0).any():
        raise PedlabError("detections must be finite numbers, with no negative size")
    return boxes, score


def _joined(boxes: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate(boxes, dtype=float), np.array([*map(len, boxes)])


def _groups(scenes: Sequence[Scene]) -> np.ndarray | None:
    numbers: dict[str, int] = {}
    group = [numbers.setdefault(scene.group, len(numbers)) for scene in scenes]
    return np.array(group) if len(numbers) < len(scenes) else None


def _image_sizes(
    scenes: Sequence[Scene], detections: "pd.DataFrame", image: np.ndarray
) -> np.ndarray:
    """(scenes, 2) widths and heights, infinite where nothing gives them."""
    sizes = np.array([scene.size or (np.inf, np.inf) for scene in scenes], float)
    if "image_width" in detections:
        sizes[image] = detections[["image_width", "image_height"]].to_numpy(float)
    return sizes


def _clipped(boxes: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """As in CrowdHuman's code, a box starts on the last pixel at the latest."""
    start = boxes[:, :2].clip(0, sizes - 1)
    return np.hstack([start, (boxes[:, :2] + boxes[:, 2:]).clip(0, sizes) - start])
