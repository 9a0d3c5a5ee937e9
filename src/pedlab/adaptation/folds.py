"""Cross-validation over stretches of time, so that no frame judges what it has taught."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from pedlab.adaptation.workers import Workers
from pedlab.calibration.stretches import stretches
from pedlab.core.parallel import Result
from pedlab.core.rules import Rules
from pedlab.core.scenes import Scene
from pedlab.detection.detector import Detector
from pedlab.evaluation.matching import Matches, match

Found = tuple[np.ndarray, np.ndarray]
"""One frame's (n, 4) boxes and (n,) scores."""


@dataclass(frozen=True, eq=False)
class Folds:
    """Frames in the order of time. A fitted list has an entry for each fold, then one for all."""

    scenes: Sequence[Scene]
    rules: Rules
    workers: Workers

    @cached_property
    def fold(self) -> np.ndarray:
        """(scenes,) the fold that holds each out."""
        return stretches(self.matches([(np.empty((0, 4)), np.empty(0))] * len(self.scenes)))

    @property
    def count(self) -> int:
        return int(self.fold.max()) + 1

    def fit(self, title: str, fit: Callable[[int, np.ndarray], Result]) -> list[Result]:
        """`fit` takes its place in the list, and a mask of the scenes that it may learn from."""
        return self.workers.map(title, lambda k: fit(k, self.fold != k), range(self.count + 1))

    def detect(self, title: str, detectors: Detector | Sequence[Detector]) -> Matches:
        """What one detector finds, or what each of a fitted list finds in its own fold."""

        def look(place: int) -> Found:
            detector = detectors if isinstance(detectors, Detector) else detectors[self.fold[place]]
            found = detector.detect(self.scenes[place].read())
            return np.column_stack([found[side] for side in "xywh"]), found["score"]

        return self.matches(self.workers.map(title, look, range(len(self.scenes))))

    def matches(self, found: Sequence[Found]) -> Matches:
        """From an entry for each scene."""
        boxes, scores = zip(*found, strict=True)
        table = pd.DataFrame(np.vstack(boxes), columns=list("xywh"))
        names = np.repeat([scene.name for scene in self.scenes], [*map(len, scores)])
        return match(
            self.scenes, table.assign(score=np.concatenate(scores), image=names), self.rules
        )


def spread(scenes: Sequence[Scene], most: int) -> list[Scene]:
    """At most so many, evenly spaced."""
    places = np.linspace(0, len(scenes), min(most, len(scenes)), endpoint=False)
    return [scenes[int(place)] for place in places]
