"""The defaults, with a user's changes over them, checked before anything runs."""

import json
import re
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pedlab_recipes.errors import SettingsError
from pedlab_recipes.files import PACKAGE, read_yaml
from pedlab_recipes.models import selectors
from pedlab_recipes.names import DEMO
from pedlab_recipes.schemas import config_schema, part_problems, problems
from pedlab_recipes.settings import SECTIONS, experiments_of, section_of, settings_of

_SCALAR = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]?\d+)?|true|false|null", re.IGNORECASE)
_TEXTS = ("data", "folder", "path", "about", "label")


@cache
def defaults() -> dict[str, Any]:
    files = sorted((PACKAGE / "defaults").glob("*.yaml"))
    return {key: value for file in files for key, value in read_yaml(file).items()}


def load_config(changes: Mapping[str, Any]) -> dict[str, Any]:
    """The whole config, or a `SettingsError` that lists its mistakes."""
    config = _typed(_updated(defaults(), changes))
    # Each step may rely on what those before it have checked.
    for step in (_shape_problems, _row_problems, _reference_problems, _part_problems):
        if found := list(dict.fromkeys(step(config))):
            raise SettingsError("\n  ".join(["The config is not valid:", *found]))
    return config


def _updated(base: Any, changes: Any) -> Any:
    """As Snakemake lays one config file over another."""
    if not (isinstance(base, Mapping) and isinstance(changes, Mapping)):
        return changes
    return {**base, **{key: _updated(base.get(key), value) for key, value in changes.items()}}


def _typed(value: Any) -> Any:
    """`--config seeds=[0,1]` hands over the numbers in a value as text, and YAML does 1e-3."""
    if isinstance(value, Mapping):
        return {
            str(key): str(item) if key in _TEXTS else _typed(item) for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return [_typed(item) for item in value]
    if isinstance(value, str) and _SCALAR.fullmatch(value):
        return json.loads(value.lower())
    return value


def _shape_problems(config: dict[str, Any]) -> Iterator[str]:
    return problems(config, config_schema())


def _row_problems(config: dict[str, Any]) -> Iterator[str]:
    """Rows are checked in full, so after they have inherited and swept."""
    definitions = config_schema()["$defs"]
    sections = [("experiments", experiments_of(config))]
    sections += [
        (key, section_of(config, key, 1, demo)) for key in SECTIONS for demo in (False, True)
    ]
    for key, section in sections:
        yield from problems(section, {"$defs": definitions} | definitions[key], (key,))


def _reference_problems(config: dict[str, Any]) -> Iterator[str]:
    for place, name, among, names in _references(config):
        if name not in names:
            yield f"{place}: {name!r} is not among {among}"
    for name, entry in config["detections"].items():
        if name in experiments_of(config):
            yield f"detections.{name}: an experiment has that name"
        if not Path(entry["path"]).expanduser().exists():
            yield f"detections.{name}: there is no file or folder {entry['path']}"


def _references(config: dict[str, Any]) -> Iterator[tuple[str, Any, str, Any]]:
    """Each setting that names something: its place, that name, and what it may be among."""
    datasets = "the datasets", config["datasets"]
    best, fairtrain, introspective = (section_of(config, key, 1, False) for key in SECTIONS)
    yield "dataset", config["dataset"], *datasets
    for name, entry in config["detections"].items():
        yield f"detections.{name}", entry["dataset"], datasets[0], [DEMO, *datasets[1]]

    for name in (best["shipped"], *best["compared"]):
        yield "best", name, "best.rows", best["rows"]
    for name, row in best["rows"].items():
        yield f"best.rows.{name}", row["cascade"], "best.cascades", best["cascades"]
        yield f"best.rows.{name}", row["review"], "best.reviews", [None, *best["reviews"]]

    rows = "fairtrain.rows", fairtrain["rows"]
    yield "fairtrain.shipped", fairtrain["shipped"], *rows
    for run in config["runs"]:
        yield "runs", str(run), "the runs or rows", set().union(*map(selectors, rows[1]))
    for dataset, names in fairtrain["only"].items():
        yield "fairtrain.only", dataset, *datasets
        yield from ((f"fairtrain.only.{dataset}", name, *rows) for name in names)
    for name, pool in fairtrain["pools"].items():
        yield f"fairtrain.pools.{name}", pool.get("more_people", config["dataset"]), *datasets
    others: dict[str, Any] = {"optimiser": ["bootstrapped"], "learner": [None]}
    for name, row in fairtrain["rows"].items():
        for key in ("features", "pool", "cascade", "optimiser", "learner"):
            section = key.removesuffix("s") + "s"
            names = [*fairtrain[section], *others.get(key, [])]
            yield f"fairtrain.rows.{name}", row.get(key), f"fairtrain.{section}", names

    yield "introspective", introspective["experiment"], "the experiments", experiments_of(config)
    for name in introspective["from_random_windows"]:
        yield "introspective.from_random_windows", name, "its models", introspective["models"]
    models = "introspective.models", ["adaboost", *introspective["models"]]
    for name, row in introspective["detectors"].items():
        for model in (row["scan"], row.get("judge", row["scan"])):
            yield f"introspective.detectors.{name}", model, *models


def _part_problems(config: dict[str, Any]) -> Iterator[str]:
    yield from part_problems(settings_of(config, config["dataset"]) | {"dataset": None})
    for name, dataset in config["datasets"].items():
        yield from part_problems(dataset["reader"], ("datasets", name, "reader"))
        for kind, keys in dataset.get("parts", {}).items():
            found = part_problems(keys | {"kind": kind}, ("datasets", name, "parts", kind))
            yield from (problem for problem in found if "is a required property" not in problem)
