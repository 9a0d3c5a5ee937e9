"""Training and test scenes for data that does not come divided."""

import re
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from posixpath import dirname

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Count, Dataset, Scene

ENOUGH_SEQUENCES = 4
BLOCKS_A_SEQUENCE = 10


@dataclass(frozen=True, kw_only=True)
class SplitReader(ABC):
    """Neighbouring images may be frames of one video, so they go to one side together."""

    test_share: float = 0.25
    seed: int = 0
    block_size: int | None = None
    """Consecutive images in a group. By default whole sequences or, if they are few, tenths."""

    def __post_init__(self) -> None:
        if not 0 <= self.test_share <= 1:
            raise PedlabError(f"test_share must be between 0 and 1, not {self.test_share}")
        if self.block_size is not None and self.block_size < 1:
            raise PedlabError(f"block_size must be at least 1, not {self.block_size}")

    @abstractmethod
    def read_undivided(self, folder: Path) -> Dataset:
        """Scenes are all under `train`, unless the data names its own test scenes."""

    def read(self, folder: Path) -> Dataset:
        dataset = self.read_undivided(folder)
        train, test = self._grouped(dataset.train), self._grouped(dataset.test)
        if not test:
            train, test = self._divide(train)
        counts = dict(dataset.counts)
        for side, scenes in (("training", train), ("test", test)):
            counts[f"{side} scenes"] = Count(len(scenes))
            counts[f"{side} people"] = Count(sum(len(scene.people) for scene in scenes))
        return replace(dataset, train=train, test=test, counts=counts)

    def read_test(self, folder: Path) -> Dataset:
        dataset = self.read(folder)
        if not dataset.test:
            raise PedlabError(f"{folder} has no test scenes; set test_share above 0")
        return replace(dataset, train=[])

    def _grouped(self, scenes: Sequence[Scene]) -> list[Scene]:
        sequences = defaultdict(list)
        for scene in sorted(scenes, key=lambda scene: _natural_order(scene.name)):
            sequences[scene.sequence or dirname(scene.name)].append(scene)
        blocks = 1 if len(sequences) >= ENOUGH_SEQUENCES else BLOCKS_A_SEQUENCE
        return [
            replace(scene, group=f"{name}:{index // (self.block_size or ceil(len(run) / blocks))}")
            for name, run in sequences.items()
            for index, scene in enumerate(run)
        ]

    def _divide(self, scenes: list[Scene]) -> tuple[list[Scene], list[Scene]]:
        if self.test_share in (0, 1):
            return ([], scenes) if self.test_share else (scenes, [])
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


def _natural_order(name: str) -> list[int | str]:
    """Frame 10 comes after frame 9."""
    return [int(part) if odd % 2 else part for odd, part in enumerate(re.split(r"(\d+)", name))]
