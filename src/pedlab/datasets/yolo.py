"""YOLO labels: for each image a text file of `class xc yc w h`, as shares of the image."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import yaml

from pedlab.core.boxes import checked_boxes, from_centres
from pedlab.core.errors import PedlabError
from pedlab.datasets.images import image_size
from pedlab.datasets.stills import Still, StillsReader, split_named
from pedlab.formats.folders import IMAGE_SUFFIXES, files_under
from pedlab.formats.number_rows import read_number_rows, whole_numbers
from pedlab.formats.text import reading

CLASS_LIST = "classes.txt"


@dataclass(frozen=True, kw_only=True)
class Yolo(StillsReader):
    """An image without a file is empty, unless none in its folder has one."""

    name = "YOLO"

    def read_stills(self, location: Path) -> tuple[list[Still], dict[str, str]]:
        texts = {path.with_suffix(".txt"): path for path in files_under(location, {".txt"})}
        images = files_under(location, IMAGE_SUFFIXES)
        labels = {image: _label_file(image, texts) for image in images}
        for path in sorted(set(texts.values()) - set(labels.values())):
            if path.name != CLASS_LIST and _is_in_labels(path, location):
                raise PedlabError(f"{path} has no image, whose size YOLO's boxes need")
        labelled = {image.parent for image, path in labels.items() if path.exists()}
        stills = [
            _still(image.relative_to(location), path, image_size(image))
            for image, path in labels.items()
            if image.parent in labelled
        ]
        return stills, {str(number): name for number, name in _class_names(location).items()}

    def listings(self, location: Path) -> list[Path]:
        return [*files_under(location, {".yaml", ".yml", ".names"}), *location.rglob(CLASS_LIST)]


def read_yolo_rows(path: Path, layout: str) -> tuple[list[str], np.ndarray, np.ndarray]:
    """Classes, x, y, w, h as shares of the image, and any further columns."""
    rows = read_number_rows(path, layout)
    if (np.abs(rows[:, 1:5]) > 4).any():  # a box may overhang its image, but not by so much
        raise PedlabError("YOLO's boxes are shares of the image, but these look like pixels")
    labels = [str(number) for number in whole_numbers(rows[:, 0], "class")]
    return labels, from_centres(checked_boxes(rows[:, 1:5])), rows[:, 5:]


def _label_file(image: Path, texts: Mapping[Path, Path]) -> Path:
    path = image.with_suffix(".txt")
    folder = next((f for f in image.parents if f.name.lower() in ("images", "jpegimages")), None)
    if folder and path not in texts:
        path = folder.with_name("labels") / path.relative_to(folder)
    return texts.get(path, path)


def _is_in_labels(path: Path, location: Path) -> bool:
    """A detector's own `labels`, kept somewhere below, do not count."""
    homes = (folder.parent for folder in path.parents if folder.name == "labels")
    return any(home == location or (home / "images").is_dir() for home in homes)


def _still(image: Path, path: Path, size: tuple[int, int]) -> Still:
    split = split_named(image.parts[:-1])
    if not path.exists():
        return Still(path, image.as_posix(), split, size=size)
    with reading(path):
        labels, shares, _ = read_yolo_rows(path, "class xc yc w h")
    return Still(path, image.as_posix(), split, shares * np.tile(size, 2), labels, size=size)


def _class_names(folder: Path) -> dict[int, str]:
    for path in files_under(folder, {".yaml", ".yml", ".names", ".txt"}):
        if path.suffix.lower() == ".txt" and path.name.lower() != CLASS_LIST:
            continue
        with reading(path):
            text = path.read_text(encoding="utf-8-sig")
            if path.suffix.lower() in (".names", ".txt"):
                return dict(enumerate(text.strip().splitlines()))
            try:
                settings = yaml.safe_load(text)
            except yaml.YAMLError as error:
                raise PedlabError(str(error)) from error
            if isinstance(settings, dict) and (names := settings.get("names")):
                pairs = names.items() if isinstance(names, dict) else enumerate(names)
                return {int(number): str(name) for number, name in pairs}
    return {}
