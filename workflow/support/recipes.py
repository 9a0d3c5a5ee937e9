"""A recipe is all that a result depends on besides its input files: code, settings and data.

Each rule has one as its only parameter, so Snakemake reruns it exactly when the recipe changes.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import getitem
from typing import Any

from support.fingerprints import ROOT, code_hashes, data_hash, file_hash, matching_files
from support.settings import SettingsError, awaits_download, has_data, is_demo, settings_of, sibling


def make_recipe(
    config: dict[str, Any],
    name: str,
    script: str,
    keys: Iterable[str],
    splits: Iterable[str] = (),
    files: Iterable[str] = (),
) -> dict[str, Any]:
    """`keys` are dotted paths into the settings of `results/NAME`; `files` are the project's."""
    settings = settings_of(config, name)
    keys = [*keys, "reader"] if splits else [*keys]
    if "present" in keys:  # which data sets have frames
        names = {dataset: sibling(name, dataset) for dataset in config["datasets"]}
        settings["present"] = {dataset: has_data(config, each) for dataset, each in names.items()}
    chosen = {key: _sorted(reduce(getitem, key.split("."), settings)) for key in sorted(keys)}
    return {
        "script": script,
        "settings": chosen,
        "code": code_hashes(script, _kinds(chosen)),
        "data": {split: _split_hash(config, name, split) for split in splits},
        "files": {file: file_hash(ROOT / file) for file in files},
    }


def _split_hash(config: dict[str, Any], name: str, split: str) -> str:
    if is_demo(name):
        return "drawn"  # the demo's data is an input file like any other
    if awaits_download(config, name):
        return "unknown"  # Snakemake asks again after the download
    settings = settings_of(config, name)
    folder = settings["folder"]
    if not folder.is_dir():
        raise SettingsError(
            f"There is no folder {folder}. Put the data set there, or name the folder that holds "
            f"{folder.name} with `--config data=FOLDER` or in config/config.yaml."
        )
    if not matching_files(folder, settings[split]):
        raise SettingsError(f"No file in {folder} matches the {split} patterns {settings[split]}.")
    try:
        return data_hash(folder, tuple(settings[split]))
    except OSError as error:
        raise SettingsError(f"Cannot read {error.filename}: {error.strerror}.") from None


def _sorted(value: Any) -> Any:
    """Snakemake compares parameters as text, and the order of keys means nothing."""
    return {key: _sorted(value[key]) for key in sorted(value)} if isinstance(value, dict) else value


def _kinds(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _kinds(item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from [item] if key in ("kind", "location") else _kinds(item)
