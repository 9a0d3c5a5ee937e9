"""Which results may leave `results/NAME`: real, full-scale, and true to today's code and data."""

import shutil
from pathlib import Path
from typing import Any

from pedlab.core.errors import PedlabError
from pedlab.core.files import atomic_path
from support.freshness import why_stale
from support.provenance import lineage
from support.recipes import make_recipe
from support.settings import is_demo, settings_of


def vouch_for(results: list[Path], config: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """The records of results and of all their sources, or an error that says why one is unfit."""
    try:
        records = lineage(results)
        for path, record in records.items():
            _check(path, record, config)
    except FileNotFoundError as error:
        raise PedlabError(f"{error.filename} is missing") from None
    # The data folder is a path of this machine, and the hashes identify the data without it.
    return {
        str(path): {key: value for key, value in record.items() if key != "data"}
        for path, record in records.items()
    }


def copy(result: Path, destination: Path) -> None:
    with atomic_path(destination) as partial:
        shutil.copyfile(result, partial)
    print(f"Copied {result} to {destination}")


def _check(path: Path, record: dict[str, Any], config: dict[str, Any]) -> None:
    name, recipe = record["wildcards"]["data"], record["recipe"]
    if is_demo(name) or record.get("synthetic"):
        raise PedlabError(f"{path} comes from synthetic data")
    settings = settings_of(config, name)
    if settings["scale"] != 1:
        raise PedlabError(f"{path} is scaled down")
    if not settings["folder"].is_dir():
        config = config | {"data": record.get("data", config["data"])}
    keys = [key for key in recipe["settings"] if key != "reader"]
    try:
        today = make_recipe(config, name, recipe["script"], keys, recipe["data"], recipe["files"])
    except KeyError as error:
        raise PedlabError(f"{path} is stale: the config no longer has {error}") from None
    if reason := why_stale(path, today, map(Path, record["inputs"])):
        raise PedlabError(f"{path} is stale: {reason}")
