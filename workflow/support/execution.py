"""Running one rule's script, with a log, atomic outputs and a record of provenance."""

import json
import logging
import os
import sys
import time
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import Any

import h5py

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path
from support.fingerprints import content_hash, file_hash, short_hash
from support.job import Job
from support.machine import environment, peak_memory_mb
from support.provenance import record_path
from support.settings import DEMO, SettingsError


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
        _run(job, snakemake.rule, _paths(snakemake.output))
    except (PedlabError, SettingsError, OSError) as error:
        logging.exception("failed")
        sys.exit(f"Error: {error}")


def _run(job: Job, rule: str, results: dict[str, list[Path]]) -> None:
    start = time.perf_counter()
    # Hashed before they are read: an input that changes meanwhile then leaves the result stale.
    inputs = {str(path): content_hash(path) for paths in job.inputs.values() for path in paths}
    with ExitStack() as stack:
        for name, paths in results.items():
            job.outputs[name] = [stack.enter_context(atomic_path(path)) for path in paths]
        import_module("scripts." + job.recipe["script"].replace("/", ".")).run(job)
        record = {"rule": rule, "inputs": inputs, **_record(job, time.perf_counter() - start)}
        for name, paths in results.items():
            for result, partial in zip(paths, job.outputs[name], strict=True):
                if partial.suffix == ".h5":
                    _stamp(partial, record)
                _write_record(result, {"hash": _flush_and_hash(partial), **record})


def _record(job: Job, seconds: float) -> dict[str, Any]:
    record = {
        "wildcards": job.wildcards,
        "recipe": job.recipe,
        "facts": job.facts,
        "shows_images": job.shows_images,
        "seconds": round(seconds, 2),
        "cpu_seconds": round(time.process_time(), 2),
        "peak_mb": peak_memory_mb(),
        "threads": job.threads,
        **environment(),
    }
    if job.recipe["data"]:
        counts = {what: vars(count) for what, count in job.dataset.counts.items()}
        record |= {"data": job.config["data"], "synthetic": job.dataset.synthetic, "counts": counts}
    return record


def _stamp(path: Path, record: dict[str, Any]) -> None:
    """A model that other code made must differ, even if its numbers do not.

    Rules that open it run that code too, and they count as fresh if its bytes are the same.
    """
    origin = json.dumps([record["recipe"], sorted(record["inputs"].values())])
    with h5py.File(path, "r+", locking=False) as file:
        file.attrs["made_from"] = short_hash(origin.encode())


def _flush_and_hash(path: Path) -> str:
    """A network disk may report that it is full only when a file is flushed."""
    if path.is_dir():
        return content_hash(path)
    with path.open("rb") as file:
        os.fsync(file.fileno())
    return file_hash(path)


def _write_record(result: Path, record: dict[str, Any]) -> None:
    with atomic_path(record_path(result)) as partial:
        partial.write_text(json.dumps(record, indent=1) + "\n", encoding="utf-8")


def _paths(files: Any) -> dict[str, list[Path]]:
    return {
        name: [Path(path) for path in ([value] if isinstance(value, str) else value)]
        for name, value in files.items()
    }
