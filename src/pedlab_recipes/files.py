"""The YAML files of settings, and the files of a data set."""

import os
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from pedlab_recipes.errors import SettingsError

PACKAGE = Path(__file__).parent
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)


def read_yaml(path: Path) -> Any:
    """Unlike PyYAML, which keeps the last of a repeated key in silence, it refuses one."""
    try:
        text = path.read_bytes()
        _refuse_repeats(yaml.compose(text, _LOADER), path)
        return yaml.load(text, _LOADER)
    except (OSError, yaml.YAMLError) as error:
        raise SettingsError(f"Cannot read {path}: {error}") from None


def _refuse_repeats(node: yaml.Node | None, path: Path) -> None:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _refuse_repeats(item, path)
    elif isinstance(node, yaml.MappingNode):
        lines: dict[str, int] = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if str(key.value) in lines:
                raise SettingsError(
                    f"{path}, line {line}: the key {key.value!r} is repeated from line "
                    f"{lines[str(key.value)]}; merge the two."
                )
            lines[str(key.value)] = line
            _refuse_repeats(value, path)


@cache
def visible_files(folder: Path) -> list[str]:
    """Their paths from the folder, in order."""
    files = []
    for top, folders, names in os.walk(folder, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        within = Path(top).relative_to(folder)
        files += [(within / name).as_posix() for name in names if not name.startswith(".")]
    return sorted(files)


def matching(names: Iterable[str], patterns: Iterable[str]) -> set[str]:
    """The names at or under these patterns, in which `*` may span folders."""
    spread = [each for pattern in patterns for each in (pattern, f"{pattern}/*")]
    return {name for name in names if any(fnmatchcase(name, pattern) for pattern in spread)}


def files_of(dataset: dict[str, Any], part: str) -> list[str]:
    """What the `train` or `test` part may rest on: all files but those of the other part alone."""
    folder = dataset["folder"]
    if not folder.is_dir():
        raise SettingsError(
            f"There is no folder {folder}. Put the data set there, or name the folder that holds "
            f"{folder.name} with `--config data=FOLDER` or in config/config.yaml."
        )
    names = visible_files(folder)
    if not (own := matching(names, dataset[part])):
        raise SettingsError(f"No file in {folder} matches the {part} patterns {dataset[part]}.")
    others = matching(names, dataset["test" if part == "train" else "train"])
    return [name for name in names if name in own or name not in others]
