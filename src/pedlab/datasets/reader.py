"""What every reader shares: reading all people, and then choosing those to score."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Annotated, ClassVar

from pedlab.core.errors import PedlabError
from pedlab.core.files import AnyPath
from pedlab.core.scenes import Count, Dataset
from pedlab.datasets.setups import Benchmark, Setup
from pedlab.parts import NonNegative, Part, PositiveShare, Range

Bound = Annotated[float, Range(at_least=0)]


@dataclass(frozen=True, kw_only=True)
class Reader(Part, ABC):
    """Turns a data set's files into scenes. These fields change only how test scenes are scored."""

    benchmark: ClassVar[Benchmark] = Benchmark()

    setup: str | None = None
    """One of the benchmark's set-ups; its usual one by default."""
    heights: tuple[Bound, Bound] | None = None
    """The least and greatest height of a scored person, in pixels, in place of the set-up's."""
    visibility: tuple[Bound, Bound] | None = None
    """The same for the share of a person that is visible."""
    iou: PositiveShare | None = None
    aspect: NonNegative | None = None
    """Reshape boxes to this width over height before they are matched. 0 leaves them."""

    def check(self) -> None:
        """The set-up must exist, and bounds must rise."""
        if self.setup is not None:
            self.benchmark.setup_name(self.setup)
        for name, bounds in (("heights", self.heights), ("visibility", self.visibility)):
            if bounds and bounds[0] > bounds[1]:
                raise PedlabError(f"{name} must go from the lower bound to the higher")
        if self.visibility and self.visibility[0] > 1:
            raise PedlabError("visibility is a share between 0 and 1")

    @abstractmethod
    def read_everybody(self, location: Path, training: bool) -> Dataset:
        """The scenes before any set-up. Without `training`, only the test scenes are needed."""

    def read(self, location: AnyPath) -> Dataset:
        """The training and the test scenes of a folder or an annotation file."""
        return self.apply_setup(self.read_everybody(Path(location), training=True))

    def read_test(self, location: AnyPath) -> Dataset:
        """The test scenes alone, which need no images unless their sizes are needed."""
        return self.apply_setup(self.read_everybody(Path(location), training=False))

    def apply_setup(self, everybody: Dataset) -> Dataset:
        """Choose whom to score. Files that were read once serve any number of set-ups."""
        benchmark = self.benchmark
        name = benchmark.setup_name(self.setup) if self.setup else next(iter(benchmark.setups), "")
        setup, words = benchmark.setups.get(name, Setup()), [name]
        if self.heights:
            setup = replace(setup, heights=self.heights)
            words.append("heights {:g} to {:g}".format(*self.heights))
        if self.visibility:
            low, high = self.visibility
            setup = replace(setup, visibility=(low, high if high < 1 else inf))
            words.append(f"visibility {low:g} to {min(high, 1):g}")
        if self.iou:
            setup = replace(setup, overlap=self.iou)
            words.append(f"IoU {self.iou:g}")
        if self.aspect is not None:
            benchmark = replace(
                benchmark, rules=replace(benchmark.rules, aspect=self.aspect or None)
            )
        dataset = benchmark.under(setup, everybody)
        people = Count(sum(len(scene.people) for scene in dataset.test))
        counts = {"test scenes": Count(len(dataset.test)), "test people": people, **dataset.counts}
        return replace(dataset, setup=", ".join(filter(None, words)), counts=counts)
