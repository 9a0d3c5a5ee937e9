"""The record beside each result of how it was made."""

import json
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pedlab_jobs.hashes import content_hash

SUFFIX = ".provenance.json"
Record = dict[str, Any]


def record_path(result: Path) -> Path:
    return result.with_name(result.name + SUFFIX)


def read_record(result: Path) -> Record:
    return json.loads(record_path(result).read_bytes())


def identity(path: Path) -> str:
    """What the record of a job says of one of its inputs."""
    return read_record(path)["id"] if record_path(path).exists() else content_hash(path)


def lineage(results: Iterable[Path]) -> dict[Path, Record]:
    """The records of these results and of all that they were made from, sources first."""
    records: dict[Path, Record] = {}

    def visit(path: Path) -> None:
        if path not in records and record_path(path).exists():
            record = read_record(path)
            for source in record["inputs"]:
                visit(Path(source))
            records[path] = record

    for result in results:
        visit(result)
    return records


def facts_behind(result: Path) -> dict[str, float]:
    """What the steps of training behind a result found out, from the first on."""
    seeded = (each for each in lineage([result]).values() if "seed" in each["wildcards"])
    return {name: value for record in seeded for name, value in record["facts"].items()}


def results_in(folder: Path) -> Iterator[Path]:
    """Those that are there, and those of which only the record is."""
    for top, folders, files in os.walk(folder, followlinks=True):
        folders[:] = [f for f in folders if f != "logs" and f[0] != "." and f + SUFFIX not in files]
        names = {name.removesuffix(SUFFIX) for name in files if name[0] != "."}
        yield from (Path(top, name) for name in sorted(names))
