"""Running one rule's script, with a log, atomic outputs and a record of provenance."""

import json
import logging
import sys
import time
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from typing import Any

import h5py

from pedlab.errors import PedlabError
from pedlab.files import atomic_path
from support.fingerprints import file_hash, short_hash
from support.job import Job
from support.provenance import environment, write_record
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
                if partial.suffix == ".h5":
                    _stamp(partial, record)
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


def _stamp(path: Path, record: dict[str, Any]) -> None:
    """A model that other code made must differ, even if its numbers do not.

    Rules that open it run that code too, and Snakemake skips them if its bytes are the same.
    """
    origin = json.dumps([record["recipe"], sorted(map(str, record["inputs"].values()))])
    with h5py.File(path, "r+", locking=False) as file:
        file.attrs["made_from"] = short_hash(origin.encode())


def _paths(files: Any) -> dict[str, list[Path]]:
    return {
        name: [Path(path) for path in ([value] if isinstance(value, str) else value)]
        for name, value in files.items()
    }


def _hash(path: Path) -> str | None:
    return file_hash(path) if path.is_file() else None
