"""Gathering the results of FairTrain's rows for its tables."""

from pathlib import Path
from typing import Any, TypeVar

from pedlab.evaluation.measured import Measured
from pedlab.storage import load
from support.fairtrain_rows import obstacle
from support.job import Job
from support.provenance import lineage
from support.settings import sibling

Result = TypeVar("Result")


def by_row(paths: list[Path], kind: type[Result]) -> dict[str, Result]:
    return {path.parent.name: load(path, kind) for path in paths}


def outcome(job: Job, name: str, row: str, dataset: str | None = None) -> Measured | str:
    """A row's result among the inputs of that name, or why it has none."""
    found = [path for path in job.inputs[name] if path.parent.name == row]
    if found:
        return load(found[0], Measured)
    results = job.wildcards["data"]
    return obstacle(job.config, sibling(results, dataset) if dataset else results, row)


def facts_behind(detector: Path) -> dict[str, Any]:
    """What the steps that made a detector found out, from the first step on."""
    records = sorted(lineage([detector]).items(), key=lambda item: len(lineage([item[0]])))
    return {name: value for _, record in records for name, value in record["facts"].items()}
