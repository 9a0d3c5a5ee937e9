"""What the readers of published benchmarks share."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import ClassVar

from pedlab.core.scenes import Count, Dataset, Scene
from pedlab.datasets.alignment import Align
from pedlab.datasets.stills import StillsReader
from pedlab.parts import Share


@dataclass(frozen=True, kw_only=True)
class PublishedReader(StillsReader):
    """All of a lone file is tested, and a copy with other than the official images says so."""

    official_images: ClassVar[int]

    test_share: Share = 1.0
    align: Align | None = "none"

    def test_groups(self, scenes: Sequence[Scene]) -> list[str]:
        """A benchmark says which of its images are frames of a video."""
        return [scene.sequence or scene.name for scene in scenes]

    def read_everybody(self, location: Path, training: bool) -> Dataset:
        """Training scenes, where there are any, keep the people of the usual set-up."""
        dataset = super().read_everybody(location, training)
        official = None if dataset.split == "train" else self.official_images
        counts = {**dataset.counts, "test scenes": Count(len(dataset.test), official)}
        if usual := next(iter(self.benchmark.setups.values()), None):
            dataset = replace(dataset, train=self.benchmark.select(usual, dataset.train))
        if training:
            counts["training people"] = Count(sum(len(scene.people) for scene in dataset.train))
        return replace(dataset, counts=counts)
