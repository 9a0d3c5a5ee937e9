"""Which results may leave `results/NAME`: real, full-scale, and true to today's code and data."""

import shutil
from pathlib import Path

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path
from pedlab.reporting.provenance import write_provenance
from pedlab_jobs.hashes import PINS
from pedlab_jobs.job import Job
from pedlab_jobs.records import Record, lineage, read_record, record_path

_SUFFIXES = {".csv", ".md", ".tex", ".png"}


def publish(job: Job, source: Path, destination: Path) -> None:
    """All of a target or none of it, so that its tables and plots agree."""
    targets: dict[str, dict[str, Path]] = {}
    for path in sorted(source.glob("*/[!.]*")):
        if path.suffix in _SUFFIXES and record_path(path).exists():
            targets.setdefault(path.parent.name, {})[path.name] = path
    if not targets:
        raise PedlabError(
            f"{source} holds no finished result, and the demo's are never published. "
            "Run a real target first, such as `acf`"
        )
    refusals = []
    for target, files in targets.items():
        folder = destination / target
        try:
            for old in sorted(folder.glob("*")):
                if old.suffix in _SUFFIXES and old.name not in files:
                    raise PedlabError(f"it lacks {old.name}, which {folder} has; finish it first")
            # A data set's images may not be redistributed.
            free = [
                path for path in files.values() if "shows_images" not in read_record(path)["facts"]
            ]
            release(job, {path: folder / path.name for path in free}, folder)
        except PedlabError as error:
            refusals.append(f"{target} was not published: {error}")
    if refusals:
        raise PedlabError("\n".join(refusals))


def release(job: Job, copies: dict[Path, Path], cited: Path) -> None:
    """Copy all of these results, and say beside `cited` how they were made; or copy none."""
    records = lineage(copies)
    for path, record in records.items():
        if record["facts"].get("synthetic"):
            raise PedlabError(f"{path} comes from synthetic data")
        if record["params"].get("scale", 1) != 1:
            raise PedlabError(f"{path} is scaled down")
    for path in (*records, *copies):
        if reason := job.params["stale"].get(str(path)):
            raise PedlabError(f"{path} is stale: {reason}")
    for result, destination in copies.items():
        with atomic_path(destination) as partial:
            shutil.copyfile(result, partial)
        print(f"Copied {result} to {destination}")
    by_date = sorted(records.values(), key=lambda record: record["finished"])
    write_provenance(cited, list(map(_with_data, by_date)), PINS)


def _with_data(record: Record) -> Record:
    if record["script"] != "check_scenes":
        return record
    return record | {"data": record["params"]["files"], "counts": record["facts"]["counts"]}
