"""`pedlab.train`: any model of the workflow, in one process."""

from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from pedlab.core.errors import PedlabError
from pedlab.core.files import AnyPath
from pedlab.core.parallel import available_cores
from pedlab.core.scenes import Dataset
from pedlab.datasets.layouts import recognise
from pedlab.detection.detector import Detector
from pedlab.parts.registry import build
from pedlab.recipes.methods import Training
from pedlab_recipes import Recipe, SettingsError, load_config, recipes_of
from pedlab_recipes.config import defaults
from pedlab_recipes.files import read_yaml
from pedlab_recipes.names import results_name
from pedlab_recipes.schemas import parts_in
from pedlab_recipes.settings import dataset_settings

_OWN_ROW = "own"


def train(
    dataset: Dataset | AnyPath,
    recipe: str | Mapping[str, Any] = "acf",
    *,
    seed: int = 0,
    config: Mapping[str, Any] | AnyPath | None = None,
    threads: int | None = None,
) -> Detector:
    """Train a detector on a data set's training scenes. It is the one that the workflow trains.

    `dataset` is what a reader gives, or a folder or file whose format is then recognised.
    `recipe` names a model of the config: an experiment such as `acf`, or `best`, `best/ROW`,
    `fairtrain/ROW` or `introspective/MODEL`. As a mapping it is an experiment, which says how it
    differs from `acf`. `config` holds changes to the default config, as `--configfile` does. Every
    core is used unless `threads` says otherwise, and their number does not change the model.

    >>> import tempfile
    >>> from pedlab.datasets.synthetic import write_demo
    >>> small = {"training": {"learner": {"trees": 16}, "warm_up": [4], "final_drift": 0.5}}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     detector = train(write_demo(Path(folder), 0, 20, 10, 1, 4), small)
    >>> detector.trained_on
    'synthetic data'
    """
    name = dataset.name.lower() if isinstance(dataset, Dataset) else recognise(Path(dataset))
    try:
        changes = read_yaml(Path(config)) if isinstance(config, str | PathLike) else config
        # A data set that the config knows has its own settings, such as Caltech's smaller window.
        known = {"dataset": name} if name in defaults()["datasets"] else {}
        whole, chosen = _choose(recipe, {**known, **(changes or {})})
    except SettingsError as error:
        raise PedlabError(str(error)) from None
    _import_own_classes(chosen)
    settings = build(chosen.settings)
    if lender := settings.get("more_people"):
        entry = dataset_settings(whole, lender)
        settings["more_people"] = build(entry["reader"]).read(entry["folder"])
    if not isinstance(dataset, Dataset):
        reader = whole["datasets"][whole["dataset"]]["reader"]
        dataset = build(reader if reader["kind"] == name else {"kind": name}).read(dataset)
    training = Training(dataset, settings, seed, whole["scale"], threads or available_cores())
    return getattr(training, chosen.method)()


def _choose(
    recipe: str | Mapping[str, Any], changes: Mapping[str, Any]
) -> tuple[dict[str, Any], Recipe]:
    if not isinstance(recipe, str):
        changes = {**changes, "experiments": {**changes.get("experiments", {}), _OWN_ROW: recipe}}
    config = load_config(changes)
    recipes = recipes_of(config, results_name(config))
    name = recipe if isinstance(recipe, str) else _OWN_ROW
    if name in recipes:
        return config, recipes[name]
    if isinstance(recipe, str):
        raise PedlabError(f"there is no recipe {name!r}; choose from {', '.join(recipes)}")
    raise PedlabError("the recipe sweeps a list of values, but one call trains one model")


def _import_own_classes(recipe: Recipe) -> None:
    """A model file may not make pedlab import a module, but the caller's own recipe may."""
    for _, part in parts_in(recipe.settings):
        with suppress(ImportError):  # building the part reports it
            if "location" in part:
                import_module(part["location"].partition(":")[0])
