"""Running one rule's script, with a log, atomic outputs and a record of provenance."""

import logging
import sys
import time
import zlib
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from pedlab.datasets.scenes import Dataset
from pedlab.errors import PedlabError
from pedlab.files import atomic_path
from pedlab.parts import build
from support.fingerprints import file_hash
from support.provenance import environment, write_record
from support.settings import DEMO, SettingsError, settings_of


@dataclass
class Job:
    """All that a script may depend on. Its rule's recipe decides what is here."""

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
        return self.settings["reader"].read(self.folder)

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
    def checkpoint(self) -> Path:
        """For work to resume from. It is no output, since Snakemake deletes those on failure."""
        return self.log.with_suffix(".checkpoint.h5")

    def rng(self, purpose: str) -> np.random.Generator:
        """A stream of its own for each seed and purpose."""
        return np.random.default_rng([int(self.wildcards["seed"]), zlib.crc32(purpose.encode())])


def execute(snakemake: Any) -> None:
    logging.basicConfig(
        filename=snakemake.log[0],
        filemode="w",
        level=logging.INFO,
        format="%(asctime)s %(message)s",
    )
    wildcards = {"data": DEMO, **snakemake.wildcards}
    inputs, log = _paths(snakemake.input), Path(snakemake.log[0])
    job = Job(snakemake.config, snakemake.params.recipe, wildcards, snakemake.threads, inputs, log)
    try:
        _run(job, _paths(snakemake.output))
    except (PedlabError, SettingsError, OSError) as error:
        logging.exception("failed")
        sys.exit(f"Error: {error}")


def _run(job: Job, results: dict[str, list[Path]]) -> None:
    start = time.perf_counter()
    with ExitStack() as stack:
        for name, paths in results.items():
            job.outputs[name] = [stack.enter_context(atomic_path(path)) for path in paths]
        import_module("scripts." + job.recipe["script"].replace("/", ".")).run(job)
        record = _record(job, time.perf_counter() - start)
        for name, paths in results.items():
            for result, partial in zip(paths, job.outputs[name], strict=True):
                write_record(result, {"hash": _hash(partial), **record})


def _record(job: Job, seconds: float) -> dict[str, Any]:
    record = {
        "wildcards": job.wildcards,
        "recipe": job.recipe,
        "inputs": {str(path): _hash(path) for paths in job.inputs.values() for path in paths},
        "facts": job.facts,
        "shows_images": job.shows_images,
        "seconds": round(seconds, 2),
        "cpu_seconds": round(time.process_time(), 2),
        "threads": job.threads,
        **environment(),
    }
    if job.recipe["data"]:
        counts = {what: vars(count) for what, count in job.dataset.counts.items()}
        record |= {"data": job.config["data"], "synthetic": job.dataset.synthetic, "counts": counts}
    return record


def _paths(files: Any) -> dict[str, list[Path]]:
    return {
        name: [Path(path) for path in ([value] if isinstance(value, str) else value)]
        for name, value in files.items()
    }


def _hash(path: Path) -> str | None:
    return file_hash(path) if path.is_file() else None
