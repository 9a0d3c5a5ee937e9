"""What Ultralytics' `data.yaml` and Darknet's `obj.data` say: the classes and the splits."""

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pedlab.core.errors import PedlabError
from pedlab.datasets.splits import split_word
from pedlab.formats.folders import IMAGE_SUFFIXES, files_under
from pedlab.formats.image_names import endings, plain_name
from pedlab.formats.text import read_lines, read_yaml, reading
from pedlab.formats.yolo_rows import CLASS_LISTS

CONFIG_SUFFIXES = (".yaml", ".yml", ".data")

# Of two splits that list an image, the later has it.
_SPLIT_KEYS = {"train": "train", "test": "test", "validation": "val", "valid": "val", "val": "val"}


@dataclass(eq=False)
class YoloConfig:
    """A YOLO data set's settings. All but `root` may be empty."""

    root: Path
    """The folder that holds the images and the labels."""
    settings: dict[str, Any] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)
    """Those that were read."""
    absent: int = 0
    """How many listed images `splits` did not find."""

    @classmethod
    def of(cls, location: Path) -> "YoloConfig":
        """From a file of settings, or from the one that a folder holds."""
        config = cls(location.parent if location.is_file() else location)
        if path := location if location.is_file() else _find_settings(location):
            config.settings, config.files = _read_settings(path), [path]
            config.root = _root(path, config.settings)
            config.names = _class_names(path)
        elif split_word([location.name]) and (above := location.parent / "data.yaml").is_file():
            config.names, config.files = _class_names(above), [above]  # one of Roboflow's splits
        if not config.names and (lists := _class_lists(config.root)):
            config.names = {str(number): name for number, name in enumerate(read_lines(lists[0]))}
            config.files.append(lists[0])
        if not config.settings.keys() & _SPLIT_KEYS:
            config.settings |= _image_lists(config.root)
        return config

    @property
    def key_point_fields(self) -> int:
        """How many numbers follow each box."""
        points, numbers = self.settings.get("kpt_shape") or (0, 0)
        return points * numbers

    def splits(self, images: Sequence[str]) -> dict[str, str]:
        """The split of each listed image. Paths may be another machine's, so their ends count."""
        plain = {plain_name(image): image for image in images}
        splits: dict[str, str] = {}
        for key, split in _SPLIT_KEYS.items():
            entries = self.settings.get(key) or []
            for entry in entries if isinstance(entries, list) else [entries]:
                if path := self._find(str(entry)):
                    splits |= {plain[name]: split for name in self._listed(path, plain)}
        # A copy may lack some of the splits, but training images must not stand in for the others.
        held_out = self.settings.get("val") or self.settings.get("valid")
        if held_out and set(splits.values()) == {"train"}:
            raise PedlabError(f"{self.files[0]}: there are no images in its val, {held_out!r}")
        return splits

    def _listed(self, path: Path, names: Collection[str]) -> list[str]:
        """The names that lie in a folder, or that a file lists."""
        folder = os.path.relpath(path if path.is_dir() else path.parent, self.root)
        start = "" if folder == "." else plain_name(f"{folder}/_")[:-1]
        if path.is_dir():
            return [name for name in names if name.startswith(start)]
        self.files.append(path)
        lines = [plain_name(line) for line in read_lines(path) if line]
        known = [
            next((name for name in (start + line, *endings(line)) if name in names), None)
            for line in lines
        ]
        self.absent += known.count(None)
        return [name for name in known if name]

    def _find(self, entry: str) -> Path | None:
        name = entry.replace("\\", "/").rstrip("/")
        if name in ("", "."):
            return self.root
        inside = (end for end in endings(name) if end and not end.startswith(("/", "../")))
        whole = (end for end in inside if split_word([end]) == split_word([name]))
        return next((self.root / end for end in whole if (self.root / end).exists()), None)


def _find_settings(folder: Path) -> Path | None:
    """Training leaves other YAML files behind, so the shallowest with splits or names counts."""
    found = [
        path
        for path in files_under(folder, CONFIG_SUFFIXES)
        if path.stem not in ("args", "hyp", "opt")
        and any(_read_settings(path).get(key) for key in ("names", "train"))
    ]
    found = [path for path in found if len(path.parts) == min(len(each.parts) for each in found)]
    found = [path for path in found if path.stem == "data"] or found
    if len(found) > 1:
        raise PedlabError(f"{found[0]} and {found[1]} both describe the data; give the one to use")
    return found[0] if found else None


def _read_settings(path: Path) -> dict[str, Any]:
    if path.suffix.lower() == ".data":
        pairs = (line.partition("=") for line in read_lines(path))
        return {key.strip(): value.strip() for key, _, value in pairs}
    with reading(path):
        settings = read_yaml(path)
    return settings if isinstance(settings, dict) else {}


def _class_names(path: Path) -> dict[str, str]:
    names = _read_settings(path).get("names")
    if not isinstance(names, dict):  # Darknet's is the name of a file
        names = dict(enumerate(names if isinstance(names, list) else ()))
    with reading(path):
        return {str(int(number)): str(name) for number, name in names.items()}


def _root(path: Path, settings: dict[str, Any]) -> Path:
    """Of the folders that `path` may mean, the first in which a split is found."""
    home, entries = path.parent, settings.get("val") or settings.get("train") or ""
    entry = str(entries[0] if isinstance(entries, list) else entries)
    named = str(settings.get("path") or ".")
    for root in (home, home / named, home / Path(named).name, home / "datasets" / named):
        if entry and YoloConfig(root)._find(entry):
            return root
    if entry and (home / entry).exists():  # the settings lie apart from the data
        splits = [home / e for key in _SPLIT_KEYS if isinstance(e := settings.get(key), str)]
        common = Path(
            os.path.commonpath([each.resolve().parent for each in splits or [home / entry]])
        )
        return common.parent if common.name == "images" else common
    return home


def _image_lists(folder: Path) -> dict[str, str]:
    """Darknet's `train.txt` and `valid.txt`, where no settings name them. One alone is no split."""
    paths = {key: path for key in _SPLIT_KEYS if (path := folder / f"{key}.txt").is_file()}
    lists = {
        key: path.name
        for key, path in paths.items()
        if any(Path(line).suffix.lower() in IMAGE_SUFFIXES for line in read_lines(path)[:1])
    }
    return lists if len(lists) > 1 else {}


def _class_lists(folder: Path) -> list[Path]:
    lists = files_under(folder, {".names", ".txt", ".labels"})
    named = (p for p in lists if p.suffix.lower() != ".txt" or p.name.lower() in CLASS_LISTS)
    return sorted(named, key=lambda path: len(path.parts))
