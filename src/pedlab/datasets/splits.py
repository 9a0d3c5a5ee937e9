"""Training and test scenes: the data's own split, or else one that keeps neighbours together."""

import re
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path

import numpy as np

from pedlab import parts
from pedlab.core.errors import PedlabError
from pedlab.core.groups import independent_groups
from pedlab.core.scenes import Count, Dataset, Scene
from pedlab.datasets.reader import Reader

ENOUGH_SEQUENCES = 4
BLOCKS_A_SEQUENCE = 10

SPLIT_WORDS = {
    **dict.fromkeys(("train", "training", "trainval"), "train"),
    **dict.fromkeys(("val", "valid", "validation"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}
_FILLERS = re.compile(
    r"instances?|anno?(tation)?s?|labels?|images?|imgs?|boxes|gt|coco|data(set)?|set|split|obj|dev"
)
_NUMBERS = re.compile(r"(\d+)")
_ROBOFLOW_COPY = re.compile(r"\.rf\.[0-9a-zA-Z]+$")


@dataclass(frozen=True, kw_only=True)
class SplitReader(Reader):
    """Neighbouring images may be frames of one video, so they go to one side together."""

    test_split: str | None = None
    """The part that is scored: `train`, `val` or `test`. `all` disregards the data's own parts."""
    test_share: parts.Share = 0.25
    """The share to test on, where the data has no split."""
    seed: parts.Natural = 0
    block_size: parts.Count | None = None
    """Consecutive images in a group. By default whole sequences or, if they are few, tenths."""

    @abstractmethod
    def read_parts(self, location: Path) -> tuple[Mapping[str, list[Scene]], Dataset]:
        """The scenes of `train`, `val`, `test` or no split (""), and all else about the data."""

    def read_everybody(self, location: Path, training: bool) -> Dataset:
        """The scenes before any set-up, divided."""
        found, dataset = self.read_parts(location)
        split = self._tested(list(found))
        others = {name or "unsplit": scenes for name, scenes in found.items() if name != split}
        rivals = [] if self.test_split else [name for name in found if name not in ("", split)]
        if split in found:  # scoring `val` is no licence to train on `test`
            train = [
                s for name, part in others.items() if name != "test" and training for s in part
            ]
            train, test = self._in_blocks(train), found[split]
        else:
            train, test = self._divide([scene for part in found.values() for scene in part])
            others, rivals = {"training": train}, []
            split = "all" if self.test_share == 1 else f"a share of {self.test_share:g}"
        if not (test or training):
            raise PedlabError(f"{location} has no test scenes; set test_share above 0")
        counts = dict(dataset.counts)
        if training:
            train = [self.for_training(scene) for scene in train]
            counts["training scenes"] = Count(len(train))
            counts["training people"] = Count(sum(len(scene.people) for scene in train))
        return replace(
            dataset,
            train=train if training else [],
            test=self._independent(test),
            counts=counts,
            split=split,
            unscored={**others, **dataset.unscored},
            rival_splits=tuple(rivals),
        )

    def for_training(self, scene: Scene) -> Scene:
        """A training scene, without the people who would mislead a learner."""
        return scene

    def test_groups(self, scenes: Sequence[Scene]) -> list[str]:
        """Each scene's group, for intervals. Roboflow's copies of one photograph share theirs."""
        groups = independent_groups(scenes)
        return [_ROBOFLOW_COPY.sub("", group) if ".rf." in group else group for group in groups]

    def _tested(self, splits: list[str]) -> str:
        if self.test_split is None:
            if len(splits) == 1:
                return splits[0] if splits[0] and self.test_share == 1 else "all"
            return next((split for split in ("test", "val") if split in splits), "all")
        wanted = SPLIT_WORDS.get(self.test_split.lower(), self.test_split)
        if wanted not in (choices := [*filter(None, splits), "all"]):
            raise PedlabError(f"there is no split {wanted!r}; choose from {', '.join(choices)}")
        return wanted

    def _in_blocks(self, scenes: Sequence[Scene]) -> list[Scene]:
        sequences = _by_sequence(scenes)
        blocks = 1 if len(sequences) >= ENOUGH_SEQUENCES else BLOCKS_A_SEQUENCE
        return [
            scene.changed(group=f"{name}:{index // (self.block_size or ceil(len(run) / blocks))}")
            for name, run in sequences.items()
            for index, scene in enumerate(run)
        ]

    def _independent(self, scenes: Sequence[Scene]) -> list[Scene]:
        """Intervals resample test scenes by group, so there each photograph is its own."""
        if self.block_size:
            return self._in_blocks(scenes)
        ordered = [scene for run in _by_sequence(scenes).values() for scene in run]
        groups = self.test_groups(ordered)
        return [
            s if s.group == g else s.changed(group=g) for s, g in zip(ordered, groups, strict=True)
        ]

    def _divide(self, scenes: list[Scene]) -> tuple[list[Scene], list[Scene]]:
        if self.test_share == 1:
            return [], scenes
        scenes = self._in_blocks(scenes)
        if self.test_share == 0:
            return scenes, []
        sizes = Counter(scene.group for scene in scenes)
        if len(sizes) < 2:
            raise PedlabError("too few images to divide; add more, or lower block_size")
        groups = np.random.default_rng(self.seed).permutation(list(sizes)).tolist()
        shares = np.cumsum([sizes[group] for group in groups[:-1]]) / len(scenes)
        tested = set(groups[: 1 + np.abs(shares - self.test_share).argmin()])
        return (
            [scene for scene in scenes if scene.group not in tested],
            [scene for scene in scenes if scene.group in tested],
        )


def split_word(names: Iterable[str]) -> str:
    """The split that the last such word in these names means, or "" if none does."""
    words = re.findall(r"[a-z]+", " ".join(names).lower())
    return next((SPLIT_WORDS[word] for word in reversed(words) if word in SPLIT_WORDS), "")


def splits_named(paths: Iterable[tuple[str, ...]]) -> dict[tuple[str, ...], str]:
    """The split of each path of names. `test_track` is a place, unless there is a `train_track`.

    >>> names = ["val2017", "market", "test_track", "a_train", "a_test"]
    >>> list(splits_named((name,) for name in names).values())
    ['val', '', '', 'train', 'test']
    """
    paths = list(dict.fromkeys(paths))
    rests, splits = {}, defaultdict(set)
    for name in {name for path in paths for name in path if split_word([name])}:
        words = re.findall(r"[a-z]+", name.lower())
        rests[name] = tuple(w for w in words if w not in SPLIT_WORDS and not _FILLERS.fullmatch(w))
        splits[rests[name]].add(split_word([name]))
    telling = {name for name, rest in rests.items() if not rest or len(splits[rest]) > 1}
    if () in splits and all(map(split_word, paths)):  # as `train` beside `street_test`
        telling = set(rests)
    return {path: split_word(name for name in path if name in telling) for path in paths}


def _by_sequence(scenes: Sequence[Scene]) -> dict[str, list[Scene]]:
    """By video or folder, with frame 10 after frame 9."""
    sequences = defaultdict(list)
    for scene in sorted(scenes, key=lambda scene: natural_order(scene.name)):
        sequences[scene.sequence or scene.name.rpartition("/")[0]].append(scene)
    return sequences


def natural_order(name: str) -> list:
    """A key that sorts frame 10 after frame 9."""
    pieces: list = _NUMBERS.split(name)
    pieces[1::2] = map(int, pieces[1::2])
    return pieces
