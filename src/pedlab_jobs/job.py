"""What a script is given: built params, atomic outputs, a log, and a record of provenance."""

import gc
import json
import logging
import os
import platform
import resource
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path
from pedlab.core.scenes import Dataset, Scene
from pedlab.core.shards import Shard
from pedlab.parts.registry import build
from pedlab_jobs.hashes import ROOT, content_hash, file_hash, pins_hash, short_hash
from pedlab_jobs.records import identity, record_path
from pedlab_jobs.recovery import begin_job
from pedlab_recipes.names import is_demo
from pedlab_recipes.settings import dataset_settings

if TYPE_CHECKING:
    from pedlab.recipes.holdout import Holdout

begin_job()  # before the slow imports
os.environ["PEDLAB_OUTSIDE_CODE"] = "1"  # the user's own config names it

Part = TypeVar("Part")
_LIBRARIES = ("h5py", "matplotlib", "numba", "numpy", "pandas", "pillow", "scikit-learn", "scipy")


class Job:
    def __init__(self, snakemake: Any) -> None:
        self.config, self.threads = snakemake.config, snakemake.threads
        self.wildcards = dict(snakemake.wildcards.items())
        self.params, self.log = dict(snakemake.params.items()), Path(snakemake.log[0])
        self.inputs, self.outputs = _paths(snakemake.input), _paths(snakemake.output)
        self.facts: dict[str, Any] = {}
        """What a script found out along the way. They are kept in the provenance."""

    def __getitem__(self, name: str) -> Any:
        """A param, with its parts built."""
        return build(self.params[name])

    def output(self, name: str) -> Path:
        return self.outputs[name][0]

    def load(self, name: str, kind: type[Part]) -> Part:
        return next(self.load_all(name, kind))

    def load_any(self, name: str, kind: type[Part]) -> Part | None:
        return next(self.load_all(name, kind), None)

    def load_all(self, name: str, kind: type[Part]) -> Iterator[Part]:
        from pedlab.storage import load  # slow to import, and plots do without it

        return (load(path, kind) for path in self.inputs[name])

    def by_row(self, name: str, kind: type[Part]) -> dict[str, dict[str, Part]]:
        """An input's parts, by row and then by seed."""
        rows: dict[str, dict[str, Part]] = {}
        for (row, seed, _), part in zip(self.runs(name), self.load_all(name, kind), strict=True):
            rows.setdefault(row, {})[seed] = part
        return rows

    def runs(self, name: str) -> list[tuple[str, str, Path]]:
        """The row, seed and path of each of an input's files, which lie at `ROW/seedN/FILE`."""
        return [(p.parts[-3], p.parts[-2].removeprefix("seed"), p) for p in self.inputs[name]]

    @property
    def seed(self) -> int:
        return int(self.wildcards["seed"])

    @property
    def shard(self) -> Shard:
        """The whole, for a job that is no shard."""
        return Shard(*map(int, (self.wildcards.get("shard") or "1of1").strip("-").split("of")))

    @cached_property
    def source(self) -> dict[str, Any]:
        """The data set's entry in the config. A module's results may lie under a prefix."""
        name = self.wildcards.get("data", "demo")
        entry = dataset_settings(self.config, name)
        prefix = self.log.as_posix().rpartition(f"results/{name}/")[0] * is_demo(name)
        return entry | {"folder": prefix / entry["folder"]}

    @cached_property
    def dataset(self) -> Dataset:
        return build(self.source["reader"]).read(self.source["folder"])

    @cached_property
    def holdout(self) -> "Holdout":
        """From the input of this name. Without one, no scene is held out."""
        from pedlab.recipes.holdout import Holdout

        return next(map(Holdout.read, self.inputs["holdout"]), Holdout())

    @property
    def training_scenes(self) -> list[Scene]:
        return self.holdout.training_scenes(self.dataset.train)

    @cached_property
    def test(self) -> dict[str, Any]:
        """The `name` and `caveat` of the data, from the input of this name."""
        return json.loads(self.inputs["test"][0].read_bytes())


@contextmanager
def running() -> Iterator[Job]:
    """The job of the script that Snakemake is running. Its outputs appear if the block succeeds."""
    snakemake, start = sys.modules["__main__"].snakemake, time.perf_counter()
    gc.freeze()
    gc.enable()
    job = Job(snakemake)
    logging.basicConfig(
        filename=job.log, filemode="w", level="INFO", format="%(asctime)s %(message)s"
    )
    results = [path for paths in job.outputs.values() for path in paths]
    try:
        inputs = {str(path): identity(path) for paths in job.inputs.values() for path in paths}
        with ExitStack() as stack:
            partials = {path: stack.enter_context(atomic_path(path)) for path in results}
            job.outputs = {key: [*map(partials.get, paths)] for key, paths in job.outputs.items()}
            yield job
            record = {"rule": snakemake.rule, "inputs": inputs, **_record(job, start)}
            for result, partial in partials.items():
                digest = _flush_and_hash(partial)
                # Other code may give the same bytes, yet what opens them runs that code too.
                own = {"hash": digest, "id": short_hash([digest, job.params, inputs])}
                with atomic_path(record_path(result)) as path:
                    path.write_text(json.dumps(own | record, indent=1) + "\n", encoding="utf-8")
    except (PedlabError, OSError) as error:
        logging.exception("failed")
        sys.exit(f"Error: {error}")
    gc.freeze()  # or Python searches it all once more on its way out


def _record(job: Job, start: float) -> dict[str, Any]:
    usage = resource.getrusage(resource.RUSAGE_SELF)
    return {
        "script": job.params.get("code", "").partition(" ")[0],
        "wildcards": job.wildcards,
        "params": job.params,
        "facts": job.facts,
        "folder": str(job.source["folder"]) if "source" in vars(job) else "",
        "finished": time.time(),
        "seconds": round(time.perf_counter() - start, 2),
        "cpu_seconds": round(time.process_time(), 2),
        "peak_mb": round(usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)),
        "threads": job.threads,
        "commit": _commit(),
        "pins": pins_hash(),
        "versions": {"python": platform.python_version()} | {n: version(n) for n in _LIBRARIES},
        "cpu": _cpu(),
        "device": os.environ.get("PEDLAB_DEVICE") or "cpu",
    }


def _cpu() -> str:
    from llvmlite.binding import get_host_cpu_name

    return get_host_cpu_name()


def _commit() -> str | None:
    if not ((ROOT / ".git").exists() and shutil.which("git")):  # compute nodes may lack it
        return None
    describe = ["git", "-C", str(ROOT), "describe", "--always", "--dirty", "--abbrev=12"]
    return subprocess.run(describe, capture_output=True, text=True).stdout.strip() or None


def _flush_and_hash(path: Path) -> str:
    """A network disk may report that it is full only when a file is flushed."""
    if path.is_dir():
        return content_hash(path)
    with path.open("rb") as file:
        os.fsync(file.fileno())
    return file_hash(path)


def _paths(files: Any) -> dict[str, Any]:
    return {
        name: [Path(path) for path in ([value] if isinstance(value, str) else value)]
        for name, value in files.items()
    }
