"""The list of models that a config asks for, each with all that is needed to train it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pedlab_recipes.names import dataset_of, is_demo, sibling
from pedlab_recipes.rows import Row
from pedlab_recipes.settings import has_data, settings_of

_CASCADE = ("features", "random_negatives", "training", "classifier", "suppression")
_SHOWN = ("about", "parent", "validation_size", "rejectors", "optimiser", "learner")
_USE_OF_REVIEW = ("regression", "densities", "aspect", "evidence", "suppression")


@dataclass(frozen=True)
class Recipe:
    """One model. The workflow keeps it in `results/DATA/NAME/seedN/detector.h5`."""

    name: str
    """An experiment, `best`, `best/ROW`, `fairtrain/ROW` or `introspective/MODEL`."""
    method: str
    """`experiment`, `best`, `fairtrain` or `introspective`."""
    seeds: list[int]
    settings: dict[str, Any]
    """What the method's `train` function in `pedlab.recipes` takes, as config."""
    row: Row = field(default_factory=dict)
    """Its row of the config in full, which names its parent and the parts that it shares."""
    skipped: str = ""
    """Why the tables leave it out, if they do."""

    @property
    def summary(self) -> Row:
        """What a table may say of it, beside its results."""
        shown = {key: value for key, value in self.row.items() if key in _SHOWN}
        return dict(sorted(shown.items())) | {"skipped": self.skipped}


def recipes_of(config: dict[str, Any], name: str) -> dict[str, Recipe]:
    """Every model of `results/NAME`, by its name.

    >>> from pedlab_recipes import load_config
    >>> deep = {"training": {"learner": {"depth": [3, 4]}}}
    >>> config = load_config({"experiments": {"deep": deep}})
    >>> list(recipes_of(config, "inria"))[:4]
    ['acf', 'deep_3', 'deep_4', 'best']
    """
    settings = settings_of(config, name)
    recipes = (
        *_experiments(settings["experiments"]),
        *_best(settings["best"]),
        *_fairtrain(settings["fairtrain"], config, name),
        *_introspective(settings["introspective"], settings["experiments"]),
    )
    return {recipe.name: recipe for recipe in recipes}


def ablated(settings: dict[str, Any], target: str) -> list[str]:
    """The models behind a target's ablations: rows that say what they are about, and parents."""
    if target == "acf":
        return sorted(settings["experiments"])
    rows = settings[target]["rows"]
    shown = [name for name, row in rows.items() if "about" in row]
    parents = [rows[name]["parent"] for name in shown if "parent" in rows[name]]
    names = settings[target].get("compared") or dict.fromkeys(shown + parents)
    return [f"{target}/{name}" for name in names]


def given_detections(config: dict[str, Any], name: str) -> dict[str, Row]:
    """The other detectors whose results join the tables of `results/NAME`."""
    dataset = name if is_demo(name) else dataset_of(name)
    return {key: row for key, row in config["detections"].items() if row["dataset"] == dataset}


def _experiments(rows: dict[str, Row]) -> Iterator[Recipe]:
    for name, row in rows.items():
        settings = {
            "holdout": {"people": row["calibration_share"]},
            "cascade": _only(row, _CASCADE),
        }
        yield Recipe(name, "experiment", row["seeds"], settings, row)


def _best(section: dict[str, Any]) -> Iterator[Recipe]:
    """A row is trained without the validation scenes. `best` is the shipped row, with them."""
    rows = {"best": section["shipped"]} | {f"best/{row}": row for row in section["rows"]}
    for name, key in rows.items():
        row, share = section["rows"][key], section["validation_share"]
        settings = {
            "holdout": {"people": share, "others": share},
            "cascade": section["cascades"][row["cascade"]],
            "review": section["reviews"].get(row["review"]),
            "use": _only(row, _USE_OF_REVIEW),
            "on_all_scenes": name == "best",
        }
        compared = name == "best" or key in (section["compared"] or section["rows"])
        skipped = "" if compared else "left out by `best.compared`"
        seeds = section["seeds"] if row["every_seed"] else section["seeds"][:1]
        yield Recipe(name, "best", seeds, settings, row, skipped)


def _fairtrain(section: dict[str, Any], config: dict[str, Any], name: str) -> Iterator[Recipe]:
    for key, row in section["rows"].items():
        pool = section["pools"][row["pool"]]
        settings = {
            "holdout": section["holdout"],
            "features": section["features"][row["features"]],
            "selection": pool["selection"],
            "more_people": pool.get("more_people"),
            "cascade": section["cascades"][row["cascade"]],
            "optimiser": section["optimisers"].get(row["optimiser"]),
            "learner": section["learners"].get(row.get("learner")),
            "calibrated": row.get("calibrated", key == section["shipped"]),
            **_only(row, ("validation_size", "rejectors", "edge_filter", "by_vote", "mean_score")),
            **_only(row, ("suppression", "threshold")),
        }
        skipped = _why_skipped(key, section, config, name)
        seeds = section["seeds"] if row["every_seed"] or config["seeds"] else section["seeds"][:1]
        yield Recipe(f"fairtrain/{key}", "fairtrain", seeds, settings, row, skipped)


def selectors(row: str) -> set[str]:
    """What `runs` may call one of FairTrain's rows: `run6_lamr` is also run `6`."""
    return {row, row.partition("_")[0].removeprefix("run")}


def _why_skipped(row: str, section: dict[str, Any], config: dict[str, Any], name: str) -> str:
    if config["runs"] and not selectors(row) & set(map(str, config["runs"])):
        return "left out by `runs`"
    if row not in section["only"].get(dataset_of(name), section["rows"]):
        return "left out by `fairtrain.only`"
    lender = section["pools"][section["rows"][row]["pool"]].get("more_people")
    # The chosen data set must be there; only its companions may be absent.
    needed = {lender, dataset_of(name)} - {None, config["dataset"]}
    absent = sorted(each for each in needed if not has_data(config, sibling(name, each)))
    return f"no {absent[0]} frames in the data folder" if absent else ""


def _introspective(section: dict[str, Any], experiments: dict[str, Row]) -> Iterator[Recipe]:
    base = experiments[section["experiment"]]
    for name, training in section["models"].items():
        settings = {"cascade": _only(base, _CASCADE), "training": training}
        if name in section["from_random_windows"]:  # it takes the place of the experiment's own
            first = settings["cascade"] | {"training": training, "classifier": None}
            settings = {"cascade": first, "training": None}
        yield Recipe(f"introspective/{name}", "introspective", base["seeds"], settings)


def _only(mapping: Row, keys: tuple[str, ...]) -> Row:
    return {key: mapping[key] for key in keys}
