"""The settings behind each folder of `results/`: the demo's, a data set's, or a scaled trial's."""

from math import ceil
from pathlib import Path
from typing import Any

DEMO = "demo"
DEMO_DATA = Path("results/demo/data")
PAPER_SECTIONS = ("fairtrain", "introspective")
_SCALED = {
    *("trees", "warm_up", "negatives", "new_negatives", "kept_negatives", "body_parts"),
    *("iterations", "max_samples", "training_size", "validation_size", "validation_sizes"),
}


class SettingsError(Exception):
    """A problem that its message explains in full."""


def results_name(config: dict[str, Any]) -> str:
    """Where the real targets go."""
    return config["dataset"] + ("" if config["scale"] == 1 else f"-scale{config['scale']:g}")


def settings_of(config: dict[str, Any], name: str) -> dict[str, Any]:
    """The config as it applies to `results/NAME`: scaled, and with each experiment filled in."""
    if name == DEMO:
        dataset, data = "inria", DEMO_DATA
        scale, seeds = config["demo"]["scale"], config["seeds"] or config["demo"]["seeds"]
    else:
        dataset, _, suffix = name.partition("-scale")
        data, scale, seeds = Path(config["data"]).expanduser(), float(suffix or 1), config["seeds"]
    if dataset not in config["datasets"]:
        raise SettingsError(f"results/{name} belongs to none of the config's datasets")
    rows = config["experiments"]
    experiments = {key: _scaled(_merged(rows["acf"], row), scale) for key, row in rows.items()}
    return {
        **config["datasets"][dataset],
        "folder": data / config["datasets"][dataset]["folder"],
        "scale": scale,
        "drawing": config["demo"]["drawing"],
        "experiments": experiments,
        **{key: section_of(config[key], scale, name == DEMO) for key in PAPER_SECTIONS},
        "runs": {key: seeds or row["seeds"] for key, row in experiments.items()},
    }


def section_of(section: dict[str, Any], scale: float, demo: bool) -> dict[str, Any]:
    """A paper's settings. In the demo, those under its own `demo` key replace the scaled ones."""
    scaled = _scaled({key: value for key, value in section.items() if key != "demo"}, scale)
    return _merged(scaled, section.get("demo", {})) if demo else scaled


def _merged(defaults: Any, given: Any) -> Any:
    """A row need only say how it differs. A part of another kind starts afresh."""
    if not (isinstance(defaults, dict) and isinstance(given, dict)):
        return given
    if given.get("kind", defaults.get("kind")) != defaults.get("kind"):
        return given
    return defaults | {key: _merged(defaults.get(key), value) for key, value in given.items()}


def _scaled(value: Any, scale: float, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _scaled(item, scale, name) for name, item in value.items()}
    if isinstance(value, list):
        return [_scaled(item, scale, key) for item in value]
    if key.endswith("_drift"):
        return value / scale  # it is added for each tree, and there are fewer
    return ceil(value * scale) if key in _SCALED else value
