"""Set-ups: who is scored, and how strictly. A benchmark is a row of data that names its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from math import inf

import numpy as np

from pedlab.core.boxes import ASPECT, by_image
from pedlab.core.errors import PedlabError
from pedlab.core.rules import PLAIN_IOU, Rules
from pedlab.core.scenes import Dataset, Scene

_EVERY = (0, inf)


@dataclass(frozen=True, kw_only=True)
class Setup:
    """People outside it become ignore regions. Bounds are inclusive."""

    heights: tuple[float, float] = _EVERY
    visibility: tuple[float, float] = _EVERY
    """The visible share of the box. Caltech's is infinite for a person whom nothing hides."""
    typical_shape: bool | None = None
    """Whether width over height lies within 0.1 of 0.41."""
    overlap: float | None = None
    expansion: float = 1.25
    """Detections count up to this factor outside `heights`."""
    videos: tuple[str, ...] = ()
    """Only the videos whose names start like one of these."""


@dataclass(frozen=True, kw_only=True)
class Benchmark:
    """Rules of matching, and named set-ups, of which the first is the usual one."""

    rules: Rules = PLAIN_IOU
    setups: Mapping[str, Setup] = field(default_factory=dict)
    tallest_counts: bool = True
    """A person exactly as tall as a set-up's upper bound is scored."""

    def setup_name(self, spelling: str) -> str:
        """The name of a set-up, from any letter case."""
        for name in self.setups:
            if name.lower() == spelling.lower():
                return name
        known = ", ".join(self.setups) or "none; choose people with --heights and --visibility"
        raise PedlabError(f"unknown set-up {spelling!r}; this data has {known}")

    def under(self, setup: Setup, dataset: Dataset) -> Dataset:
        """The data set with the set-up's test scenes, people and rules."""
        low, high = setup.heights
        rules = replace(
            self.rules,
            overlap=setup.overlap or self.rules.overlap,
            heights=(low / setup.expansion, high * setup.expansion),
        )
        if replace(setup, overlap=None) == Setup():
            return replace(dataset, rules=rules)
        scenes = [s for s in dataset.test if s.sequence.startswith(setup.videos or "")]
        everybody = replace(dataset, rules=self.rules)
        return replace(dataset, test=self.select(setup, scenes), rules=rules, unfiltered=everybody)

    def select(self, setup: Setup, scenes: Sequence[Scene]) -> list[Scene]:
        """The scenes, with the people whom the set-up leaves out as ignore regions."""
        peopled = [at for at, scene in enumerate(scenes) if len(scene.people)]
        selected, chosen = list(scenes), [scenes[at] for at in peopled]
        if not chosen:
            return selected
        # Each scene's people and then its regions, so that one sort brings those left out to them.
        lists = [boxes for scene in chosen for boxes in (scene.people, scene.ignored)]
        boxes, home = np.concatenate(lists), np.repeat(np.arange(len(lists)), [*map(len, lists)])
        person = np.flatnonzero(home % 2 == 0)
        shares = [scene.visibility for scene in chosen if scene.visibility is not None]
        seen = np.concatenate(shares) if len(shares) == len(chosen) else None
        scored = self._admits(setup, boxes[person], seen)
        home[person[~scored]] += 1
        lists = by_image(boxes, home, len(lists))
        visible: Sequence[np.ndarray | None] = [None] * len(chosen)
        if seen is not None:
            visible = by_image(seen[scored], home[person[scored]] // 2, len(chosen))
        for at, kept, left, share in zip(peopled, lists[::2], lists[1::2], visible, strict=True):
            if len(kept) < len(scenes[at].people):
                selected[at] = scenes[at].changed(people=kept, ignored=left, visibility=share)
        return selected

    def _admits(self, setup: Setup, boxes: np.ndarray, seen: np.ndarray | None) -> np.ndarray:
        width, height = boxes[:, 2:].T
        below = np.less_equal if self.tallest_counts else np.less
        admitted = (setup.heights[0] <= height) & below(height, setup.heights[1])
        if setup.visibility != _EVERY:
            if seen is None:
                raise PedlabError("these annotations do not say how much of each person is visible")
            admitted &= (setup.visibility[0] <= seen) & (seen <= setup.visibility[1])
        if setup.typical_shape is not None:
            with np.errstate(divide="ignore", invalid="ignore"):
                oddness = np.abs(width / height - ASPECT)
            admitted &= oddness < 0.1 if setup.typical_shape else oddness > 0.1
        return admitted


def visible_shares(boxes: np.ndarray, visible: np.ndarray) -> np.ndarray:
    """The area of each (n, 4) visible box over that of the whole one."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return visible[:, 2:].prod(axis=1) / boxes[:, 2:].prod(axis=1)


def clear_of_border(boxes: np.ndarray, size: tuple[int, int]) -> np.ndarray:
    """Which boxes lie 5 pixels inside the frame, as Caltech and KAIST require."""
    ends = boxes[:, :2] + boxes[:, 2:]
    return ((boxes[:, :2] >= 5) & (ends <= np.subtract(size, 5))).all(axis=1)
