"""`pedlab.train`: a detector for one camera, or any model of the workflow, in one process."""

import warnings
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from pedlab.adaptation.frames import read_frames
from pedlab.adaptation.model_labels import model_labelled
from pedlab.adaptation.training import train_for_camera
from pedlab.core.errors import PedlabError
from pedlab.core.files import AnyPath
from pedlab.core.parallel import available_cores
from pedlab.core.scenes import Dataset
from pedlab.datasets.layouts import recognise
from pedlab.detection.detector import Detector
from pedlab.formats.results import read_results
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
    recipe: str | Mapping[str, Any] | None = None,
    *,
    start: Detector | AnyPath | None = None,
    scratch: bool = False,
    labels: AnyPath | None = None,
    max_missed: float | None = None,
    progress: bool = False,
    config: Mapping[str, Any] | AnyPath | None = None,
    seed: int = 0,
    threads: int | None = None,
) -> Detector:
    """Train a detector on a data set's training scenes.

    Without a recipe, it is a detector for the data's camera, as `pedlab train` makes. Its
    `trained_on` gives the held-out miss rate before and after. With one, it is the model that the
    workflow trains.

    Args:
        dataset: What a reader gives, or a folder or file whose format is then recognised.
        recipe: A model of the config: an experiment such as `acf`, or `best`, `best/ROW`,
            `fairtrain/ROW` or `introspective/MODEL`. As a mapping it is an experiment, which says
            how it differs from `acf`.
        start: The detector to adapt, or its name or file; `best` by default.
        scratch: Train a new cascade, and warn if it is worse than `start`.
        labels: A slower detector's results on `dataset`, a folder of images or a video.
        max_missed: Store the threshold that misses at most this share of people.
        progress: Show it on standard error.
        config: For a recipe, changes to the default config, as `--configfile` gives.
        threads: Every core by default. Their number does not change the model.

    >>> import tempfile
    >>> from pedlab.datasets.synthetic import write_demo
    >>> small = {"training": {"learner": {"trees": 16}, "warm_up": [4], "final_drift": 0.5}}
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     detector = train(write_demo(Path(folder), 0, 20, 10, 1, 4), small)
    >>> detector.trained_on
    'synthetic data'
    """
    if recipe is not None:
        if start or scratch or labels or progress or max_missed is not None:
            raise PedlabError("a recipe takes no start, scratch, labels, max_missed or progress")
        return _by_recipe(dataset, recipe, config, seed, threads)
    if config is not None:
        raise PedlabError("config needs a recipe, such as 'acf'")
    outcome = train_for_camera(
        _camera_frames(dataset, labels),
        start or "best",
        scratch=scratch,
        max_missed=max_missed,
        seed=seed,
        threads=threads,
        progress=progress,
    )
    if outcome.after.value > outcome.before.value:
        warnings.warn(f"the new model is worse: {outcome.detector.trained_on}", stacklevel=2)
    return outcome.detector


def _camera_frames(dataset: Dataset | AnyPath, labels: AnyPath | None) -> Dataset:
    if isinstance(dataset, Dataset):
        if labels:
            raise PedlabError("labels go with a folder of images or a video, not with a Dataset")
        return dataset
    location = Path(dataset)
    if labels:
        return model_labelled(location, partial(read_results, labels))
    return read_frames(location)


def _by_recipe(
    dataset: Dataset | AnyPath,
    recipe: str | Mapping[str, Any],
    config: Mapping[str, Any] | AnyPath | None,
    seed: int,
    threads: int | None,
) -> Detector:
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
