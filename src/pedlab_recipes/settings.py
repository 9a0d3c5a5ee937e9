"""The config as it applies to one folder of results: scaled, and with every row in full."""

import json
from math import ceil
from pathlib import Path
from typing import Any

from pedlab_recipes.errors import SettingsError
from pedlab_recipes.files import matching, visible_files
from pedlab_recipes.names import dataset_of, is_demo
from pedlab_recipes.rows import Row, expanded, merged
from pedlab_recipes.schemas import is_plugin

SECTIONS = ("best", "fairtrain", "introspective")
DEMO_DATA = "results/demo/data"

_DATASET_DEFAULTS = {"train": ["*"], "test": ["*"], "parts": {}, "addresses": [], "shards": 1}
_SCALED = {
    *("trees", "added_trees", "warm_up", "iterations", "near_copies", "body_parts"),
    *("negatives", "new_negatives", "kept_negatives", "min_negatives"),
    *("max_samples", "training_size", "validation_size"),
}
_WRAPPERS = {  # by the key that a user's own class stands under
    **dict.fromkeys(("features", "parts"), "outside_features"),
    **dict.fromkeys(("classifier", "learner", "learners"), "outside_classifier"),
}
_WINDOW = ("height", "width", "person_height")


def dataset_settings(config: dict[str, Any], name: str) -> dict[str, Any]:
    """The entry of `datasets` behind `results/NAME`, with its whole `folder`, and its `scale`."""
    if dataset_of(name) not in config["datasets"]:
        raise SettingsError(f"results/{name} belongs to none of the config's datasets")
    dataset = _DATASET_DEFAULTS | config["datasets"][dataset_of(name)]
    if is_demo(name):
        data, scale, shards = DEMO_DATA, config["demo"]["scale"], 1
    else:
        data, scale = config["data"], float(name.partition("-scale")[2] or 1)
        shards = dataset["shards"]
    folder = Path(data).expanduser() / Path(dataset["folder"]).expanduser()
    return dataset | {"folder": folder, "scale": scale, "shards": config["shards"] or shards}


def has_data(config: dict[str, Any], name: str) -> bool:
    dataset = dataset_settings(config, name)
    return is_demo(name) or bool(matching(visible_files(dataset["folder"]), dataset["train"][:1]))


def awaits_download(config: dict[str, Any], name: str) -> bool:
    """Only INRIA is small enough to fetch unasked, and not into what may be a mistyped folder."""
    folder = dataset_settings(config, name)["folder"]
    intended = config["data"] == "resources" or folder.parent.is_dir()
    absent = not (folder.exists() or (folder.parent / "Test").exists() or is_demo(name))
    return dataset_of(name) == "inria" and intended and absent


def settings_of(config: dict[str, Any], name: str) -> dict[str, Any]:
    """`dataset`, `experiments` and the sections, for `results/NAME`."""
    dataset = dataset_settings(config, name)
    scale, demo = dataset["scale"], is_demo(name)
    seeds = config["seeds"] or (config["demo"]["seeds"] if demo else [])
    experiments = {
        key: _scaled(_with_wrappers(row), scale) | {"seeds": seeds or row["seeds"]}
        for key, row in experiments_of(config).items()
    }
    best, fairtrain, introspective = (section_of(config, key, scale, demo) for key in SECTIONS)
    best["seeds"] = seeds or best["seeds"]
    fairtrain["seeds"] = [fairtrain["seed"]] if "seed" in fairtrain else seeds or fairtrain["seeds"]
    drift = experiments[introspective["experiment"]]["training"].get("mining_drift")
    introspective["drift"] = drift
    introspective["detectors"] = {
        key: _detector({"every_seed": bool(seeds)} | row, drift, dataset["shards"])
        for key, row in introspective["detectors"].items()
        if not (demo and row.get("variant"))
    }
    sections = dict(zip(SECTIONS, (best, fairtrain, introspective), strict=True))
    return _with_parts({"experiments": experiments, **sections}, dataset["parts"]) | {
        "dataset": dataset
    }


def experiments_of(config: dict[str, Any]) -> dict[str, Row]:
    """An experiment that names no parent has `acf` as one."""
    rows = config["experiments"].items()
    heirs = {name: row if name == "acf" else {"parent": "acf"} | row for name, row in rows}
    return expanded(heirs, "experiments")


def section_of(config: dict[str, Any], key: str, scale: float, demo: bool) -> dict[str, Any]:
    """In the demo, the settings under a section's own `demo` key replace the scaled ones."""
    section = {name: item for name, item in config[key].items() if name != "demo"}
    if "rows" in section:  # before scaling, so that a sweep's rows have the same names at any scale
        section["rows"] = expanded(section["rows"], f"{key}.rows")
    section = merged(
        _scaled(_with_wrappers(section), scale), config[key].get("demo", {}) if demo else {}
    )
    if "rows" in section:
        shared = {name: section[name] for name in ("suppression", "threshold") if name in section}
        defaults = shared | section.pop("defaults")
        section["rows"] = {name: merged(defaults, row) for name, row in section["rows"].items()}
    return section


def _detector(row: Row, drift: float | None, shards: int) -> Row:
    """A row of Introspective's Table I in full. Without a `drift`, its model keeps its own."""
    unmodified = row["scan"] == "adaboost" and not row.get("modified")
    own = {"drift": drift if unmodified else None, "shards": max(shards, row.get("shards", 1))}
    return {"variant": False} | row | own


def _scaled(value: Any, scale: float, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _scaled(item, scale, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_scaled(item, scale, key) for item in value]
    if scale == 1 or not isinstance(value, int | float):
        return value
    if key.endswith("_drift"):
        return value / scale  # it is added for each tree, and there are fewer
    return ceil(value * scale) if key in _SCALED else value


def _with_wrappers(value: Any, wrapper: str | None = None) -> Any:
    """`{kind: "module:Class", ...}` becomes the part that wraps such a class in that place."""
    if isinstance(value, list):
        return [_with_wrappers(item, wrapper) for item in value]
    if not isinstance(value, dict):
        return value
    if not (wrapper and is_plugin(value.get("kind"))):
        within = None if "kind" in value else wrapper
        return {
            key: _with_wrappers(item, _WRAPPERS.get(key, within)) for key, item in value.items()
        }
    options = dict(value)
    own = {key: options.pop(key) for key in _WINDOW if key in options and "features" in wrapper}
    own |= {"kind": wrapper, "location": options.pop("kind")}
    return own | {"options": json.dumps(options, sort_keys=True)}


def _with_parts(value: Any, parts: dict[str, Row]) -> Any:
    """A data set can change the defaults of a kind of part, such as the size of a window."""
    if isinstance(value, list):
        return [_with_parts(item, parts) for item in value]
    if not isinstance(value, dict):
        return value
    given = {key: _with_parts(item, parts) for key, item in value.items()}
    return parts.get(value.get("kind", ""), {}) | given
