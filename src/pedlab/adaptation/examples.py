"""The boxes that a refinement learns from: a detector's own, and others that its scan accepted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from pedlab.adaptation.folds import Folds, Found
from pedlab.core.boxes import areas, cut
from pedlab.core.overlaps import intersections, overlaps
from pedlab.core.scenes import Scene
from pedlab.detection.detector import Detector
from pedlab.detection.refinement import Refinement, uncut
from pedlab.features.pooled import PooledChannels
from pedlab.training.augmentation import jittered

ON_SOMEBODY = 0.4
"""The IoU with a label from which a box is on that person, however differently they are drawn."""

_JITTER = 0.03
_IGNORED_SHARE = 0.3  # of a box; it is no sure mistake with more in an ignore region


@dataclass(frozen=True, eq=False)
class Examples:
    """The arrays have a row for each box, frame by frame."""

    scenes: Sequence[Scene]
    frame: np.ndarray
    sizes: np.ndarray
    """The width and height of its frame."""
    boxes: np.ndarray
    """Uncut by the frame."""
    scores: np.ndarray
    """NaN for a box that the detector did not report."""
    X: np.ndarray

    @classmethod
    def gather(
        cls,
        detector: Detector,
        channels: PooledChannels,
        folds: Folds,
        extras: int,
        rng: np.random.Generator,
    ) -> "Examples":
        """Besides the detections, about `extras` of the scan's windows and of boxes astray."""
        each = -(-extras // (2 * len(folds.scenes)))

        def look(task: tuple[Scene, np.random.Generator]) -> tuple[np.ndarray, ...]:
            scene, rng = task
            pyramid, windows, scores = detector.scan(scene.read())
            found, scores = detector.decide(pyramid, windows, scores)
            found = uncut(found, pyramid.size[::-1])
            astray = jittered(found.repeat(each, axis=0), _JITTER, rng)
            boxes = np.vstack([found, *(rng.permutation(b)[:each] for b in (windows, astray))])
            scores = np.pad(scores, (0, len(boxes) - len(found)), constant_values=np.nan)
            sizes = np.tile(pyramid.size[::-1], (len(boxes), 1))
            return sizes, boxes, scores, np.ascontiguousarray(channels.describe(pyramid, boxes))

        tasks = list(zip(folds.scenes, rng.spawn(len(folds.scenes)), strict=True))
        seen = folds.workers.map("Collecting examples", look, tasks)
        frame = np.repeat(np.arange(len(seen)), [len(sizes) for sizes, *_ in seen])
        return cls(folds.scenes, frame, *map(np.concatenate, zip(*seen, strict=True)))

    @property
    def detected(self) -> np.ndarray:
        """Which rows the detector reported."""
        return ~np.isnan(self.scores)

    @property
    def whole(self) -> np.ndarray:
        """Which boxes lie within their frames. Labels differ in how they treat the others."""
        return np.isclose(cut(self.boxes, self.sizes), self.boxes).all(axis=1)

    def placed(self, refinement: Refinement) -> np.ndarray:
        """Each row's box, as it would be reported."""
        return cut(refinement.move(self.X, self.boxes), self.sizes)

    def nearest_people(self, boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For a box in place of each row's, its best IoU with anybody, and that person's box."""
        people, counts = _joined([scene.people for scene in self.scenes])
        row, person, iou = overlaps(boxes, self.frame, people, counts)
        best, theirs = np.zeros(len(boxes)), boxes.copy()
        np.maximum.at(best, row, iou)
        theirs[row[iou == best[row]]] = people[person[iou == best[row]]]
        return best, theirs

    def on_people(self, frames: np.ndarray) -> np.ndarray:
        """The best detection on each person, in a mask of the frames."""
        iou, people = self.nearest_people(cut(self.boxes, self.sizes))
        rows = np.flatnonzero(self.detected & frames[self.frame] & (iou >= ON_SOMEBODY))
        persons = np.column_stack([self.frame, people])[rows]  # a frame's best come first
        return self.boxes[rows[np.unique(persons, axis=0, return_index=True)[1]]]

    def judged(self, boxes: np.ndarray) -> np.ndarray:
        """For a box in place of each row's, whether anybody in it would have been labelled."""
        regions = _joined([scene.ignored for scene in self.scenes])
        row, _, shared = intersections(boxes, self.frame, *regions)
        judged = np.array([scene.exhaustive for scene in self.scenes])[self.frame]
        judged[row[shared > _IGNORED_SHARE * areas(boxes)[row, 0]]] = False
        return judged

    def found(self, refinements: Sequence[Refinement]) -> Iterator[Found]:
        """What the detector would find in each frame, with that frame's refinement."""
        rows = np.flatnonzero(self.detected)
        frames = np.split(rows, np.searchsorted(self.frame[rows], range(1, len(self.scenes))))
        for own, refinement in zip(frames, refinements, strict=True):
            yield refinement.apply(self.X[own], self.boxes[own], self.scores[own], self.sizes[own])


def _joined(boxes: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.concatenate(boxes, dtype=float), np.array([*map(len, boxes)])
