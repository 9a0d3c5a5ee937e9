"""What a rule's script is given."""

import zlib
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pedlab.core.scenes import Dataset
from pedlab.core.shards import Shard
from pedlab.parts import build
from support.settings import SettingsError, settings_of


@dataclass
class Job:
    """Its rule's recipe decides which settings it holds."""

    config: dict[str, Any]
    recipe: dict[str, Any]
    wildcards: dict[str, str]
    threads: int
    inputs: dict[str, list[Path]]
    log: Path
    outputs: dict[str, list[Path]] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    """What a script found out along the way. They are kept in the provenance."""
    shows_images: bool = False
    """Set by a script whose figure shows a data set's images, which may not be published."""
    needs_test_scenes: bool = True
    """So that training fails at once, not hours later. A script that borrows data clears it."""

    def input(self, name: str) -> Path:
        (path,) = self.inputs[name]
        return path

    def output(self, name: str) -> Path:
        (path,) = self.outputs[name]
        return path

    @cached_property
    def settings(self) -> dict[str, Any]:
        """The recipe's settings as objects, each under the last word of its key."""
        return {key.split(".")[-1]: self._build(key) for key in self.recipe["settings"]}

    def part(self, section: str) -> Any:
        """The one setting that the recipe takes from a section of named parts."""
        (key,) = (key for key in self.recipe["settings"] if key.split(".")[-2:-1] == [section])
        return self._build(key)

    def _build(self, key: str) -> Any:
        try:
            return build(self.recipe["settings"][key])
        except TypeError as error:  # a part lacks a field that has no default
            raise SettingsError(f"{key}: {error}") from error

    @cached_property
    def dataset(self) -> Dataset:
        dataset = self.settings["reader"].read(self.folder)
        if self.needs_test_scenes and not dataset.test:
            raise SettingsError(f"{self.folder} has no test scenes; set its reader's test_share")
        return dataset

    @property
    def folder(self) -> Path:
        return settings_of(self.config, self.wildcards["data"])["folder"]

    @property
    def caveat(self) -> str:
        """What every result must say of its data and its scale."""
        scale = self.settings["scale"]
        remarks = [self.dataset.caveat or self.dataset.name]
        return ", ".join(remarks + [f"with training scaled down to {scale:g}"] * (scale != 1))

    @property
    def shard(self) -> Shard:
        """The whole, for a rule that has no shards."""
        return Shard(*(int(self.wildcards.get(name, 1)) for name in ("shard", "shards")))

    @property
    def checkpoint(self) -> Path:
        """For work to resume from. It is no output, since Snakemake deletes those on failure."""
        return self.log.with_suffix(".checkpoint.h5")

    def rng(self, purpose: str) -> np.random.Generator:
        """A stream of its own for each seed and purpose."""
        return np.random.default_rng([int(self.wildcards["seed"]), zlib.crc32(purpose.encode())])
