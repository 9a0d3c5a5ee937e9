"""Whether detections fit the annotations far better when the files are read another way.

A reading gives a value to each setting that the files and the user left open. Its fit is the
people that it finds, on a sample of scenes. A bad detector fits badly under every reading, so only
the contrast between two readings counts.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from pedlab.core.boxes import to_xywh
from pedlab.core.overlaps import overlaps
from pedlab.core.scenes import Dataset, Scene
from pedlab.formats.image_names import Places
from pedlab.formats.rows import Rows

Reading = Mapping[str, str]
"""A value for `split`, `image_ids`, `score_column`, `box_format`, and the data set's doubts."""

_SAMPLE = 100  # scenes
_FAR_BETTER = 2  # times the fit, on the scenes where two readings differ
_POOR = 0.1  # below this fit a person, two settings may be wrong at once


class Rival(NamedTuple):
    """A reading that fits far better than the literal one."""

    changes: dict[str, str]
    """The settings in which it differs. `class` is among them if it does."""
    found: int
    literally_found: int
    people: int
    """In the sample."""


class _Fit(NamedTuple):
    credit: np.ndarray
    """(scenes, classes). A person gives 0 at an IoU of 0.5, where chance meets them, up to 1."""
    found: np.ndarray
    """(classes,)"""
    people: int


@dataclass(frozen=True, eq=False)
class Readings:
    """The ways to read one file of detections against one data set."""

    rows: Rows
    dataset: Dataset
    choices: Mapping[str, Sequence[str]]
    """The values that each setting may have, the literal one first."""
    person_classes: set[str]
    other_classes: Sequence[str]
    """Classes that might be the people instead."""
    places: Callable[[str, str], Places]
    """Where the images lie, given `image_ids` and `split`."""
    scale: Callable[[Scene], tuple[int, int]] | None
    """Gives a scene's size, if the boxes are shares of it."""

    @property
    def literal(self) -> dict[str, str]:
        """What the files say or, where they are silent, what is customary."""
        return {setting: values[0] for setting, values in self.choices.items()}

    def best_rival(self) -> Rival | None:
        """The reading that most outdoes the literal one, if any is far better.

        Where the literal reading names images that the data lacks, any better one is a rival.
        """
        measure = _Measure(self)
        literal = measure.fit(self.literal)
        credit = literal.credit[:, :1]
        ruled_out = bool(self._places(self.literal).complaint)
        best, most = None, 0.0
        settings = list(self.choices)
        if literal.found[0] > literal.people / 2:  # misread boxes would not find so many
            settings = [setting for setting in settings if not setting.endswith("box_format")]
        for changes in self._changes(settings, 1 + (credit.sum() < _POOR * literal.people)):
            fit = measure.fit(self.literal | changes)
            if "split" in changes:
                ours = credit.sum() * fit.people / max(literal.people, 1)
                theirs = fit.credit.sum(axis=0)
            else:
                differs = ~np.isclose(fit.credit, credit, rtol=0, atol=1e-9)
                ours, theirs = (credit * differs).sum(axis=0), (fit.credit * differs).sum(axis=0)
            lead = theirs - _FAR_BETTER * ours
            if changes.keys() == {"image_ids"} and _is_tighter(fit, literal, changes["image_ids"]):
                lead[0] = max(lead[0], _least_lead(fit.people))
            if ruled_out:
                lead = np.where(theirs > ours, fit.credit.sum(axis=0), 0)
            lead[lead < _least_lead(fit.people)] = 0
            lead[1:] *= 0.9  # the fewer changes, the likelier
            lead *= 0.9 ** len(changes)
            if lead.max() > most:
                most, label = lead.max(), int(lead.argmax())
                changes |= {"class": self.other_classes[label - 1]} if label else {}
                best = Rival(changes, int(fit.found[label]), int(literal.found[0]), fit.people)
        return best

    def _changes(self, doubtful: Sequence[str], most: int) -> Iterator[dict[str, str]]:
        for count in range(most + 1):
            for settings in combinations(doubtful, count):
                for values in product(*(self.choices[setting][1:] for setting in settings)):
                    changes = dict(zip(settings, values, strict=True))
                    if self._is_possible(changes):
                        yield changes

    def _is_possible(self, changes: Reading) -> bool:
        if not changes.keys() & {"split", "image_ids"}:
            return True
        ours, theirs = self._places(self.literal), self._places({**self.literal, **changes})
        if theirs.complaint:
            return False
        if "split" not in changes:
            return not np.array_equal(ours.positions, theirs.positions)
        # Results for several splits at once rightly fit the training images better.
        scored, there = (
            (places.positions >= 0) & (places.positions < len(self.scenes(split)))
            for places, split in ((ours, self.dataset.split), (theirs, changes["split"]))
        )
        return bool(there[scored].any() or not scored.any())

    def _places(self, reading: Reading) -> Places:
        return self.places(reading["image_ids"], reading["split"])

    def scenes(self, split: str) -> Sequence[Scene]:
        """The test scenes, or those of another split."""
        return self.dataset.test if split == self.dataset.split else self.dataset.unscored[split]


class _Measure:
    """Each class of a scene gets as many tries, its best detections, as the scene has boxes."""

    def __init__(self, readings: Readings) -> None:
        self._readings, self._rows = readings, readings.rows
        columns = dict.fromkeys(readings.person_classes, 0)
        columns |= {label: at for at, label in enumerate(readings.other_classes, start=1)}
        self._column = np.array(
            [columns.get(label, -1) for label in self._rows.classes.values], int
        )
        self._sample, self._tries = cache(self._find_sample), cache(self._find_tries)

    def fit(self, reading: Reading) -> _Fit:
        readings = self._readings
        _, scenes, people, counts = self._sample(reading["split"])
        for doubt in readings.dataset.doubts:
            if reread := doubt.others.get(reading[doubt.setting]):
                people, counts = _stacked([reread(scene) for scene in scenes])
        keys = (reading[setting] for setting in ("split", "image_ids", "score_column"))
        boxes, scene, column, sizes = self._tries(*keys)
        boxes = to_xywh(boxes, reading["box_format"]) * sizes
        box, person, iou = overlaps(boxes, scene, people, counts)
        best = np.zeros((len(people), 1 + len(readings.other_classes)))
        np.maximum.at(best, (person, column[box]), iou)
        credit = np.zeros((len(scenes), best.shape[1]))
        np.add.at(credit, np.repeat(np.arange(len(scenes)), counts), (2 * best - 1).clip(0))
        return _Fit(credit, (best >= 0.5).sum(axis=0), len(people))

    def _find_sample(self, split: str) -> tuple[np.ndarray, list[Scene], np.ndarray, np.ndarray]:
        scenes = self._readings.scenes(split)
        boxed = np.flatnonzero([len(scene.people) for scene in scenes])
        chosen = boxed[np.linspace(0, len(boxed) - 1, min(_SAMPLE, len(boxed))).astype(int)]
        sample = [scenes[position] for position in chosen.tolist()]
        return chosen, sample, *_stacked([scene.people for scene in sample])

    def _find_tries(self, split: str, image_ids: str, score_column: str) -> tuple[np.ndarray, ...]:
        chosen, scenes, _, counts = self._sample(split)
        positions = self._readings.places(image_ids, split).positions
        rows = np.flatnonzero(np.isin(positions, chosen)[self._rows.images.codes])
        rows = rows[self._column[self._rows.classes.codes[rows]] >= 0]
        scene = np.searchsorted(chosen, positions[self._rows.images.codes[rows]])
        column = self._column[self._rows.classes.codes[rows]]
        boxes, scores = self._rows.columns[score_column]
        order = np.lexsort((-scores[rows], column, scene))
        run = (scene * (self._column.max(initial=0) + 1) + column)[order]
        rank = np.arange(len(run)) - np.searchsorted(run, run)
        allowed = counts + np.array([len(each.ignored) for each in scenes], int)
        tries = order[rank < allowed[scene[order]]]
        sizes = np.ones((len(tries), 4))
        if scale := self._readings.scale:
            sizes = np.tile(np.reshape([scale(scenes[at]) for at in scene[tries]], (-1, 2)), 2)
        return boxes[rows[tries]], scene[tries], column[tries], sizes


def _is_tighter(fit: _Fit, literal: _Fit, image_ids: str) -> bool:
    """On the wrong frame of a video, boxes still find their people, but more loosely.

    A tracker may lag, but none runs ahead, so for the next frame any steady gain counts.
    """
    gains = np.round(fit.credit[:, 0] - literal.credit[:, 0], 9)
    slack = fit.found[0] - fit.credit[:, 0].sum()
    steady = np.sign(gains).sum() > 3 * np.count_nonzero(gains) ** 0.5
    return gains.sum() - slack > _least_lead(fit.people) or (steady and image_ids.endswith("+1"))


def _least_lead(people: int) -> float:
    """More than one coincidence, more than chance gives, and more than a trifle."""
    return max(1.05, 0.6 * people**0.5, 0.05 * people) if people > 1 else 0.8


def _stacked(people: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    return np.vstack([np.empty((0, 4)), *people]), np.array([len(each) for each in people], int)
