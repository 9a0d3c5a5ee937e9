"""The ids by which a COCO annotation file knows images and people."""

import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from pedlab.core.errors import PedlabError
from pedlab.formats.classes import person_classes
from pedlab.formats.text import read_json, reading


def read_coco_ids(
    path: Path, images: Sequence[Path], category: int | None
) -> tuple[dict[Path, int | str], int]:
    """Each image's id, and the id of the person category unless `category` gives it."""
    with reading(path):
        content = read_json(path)
        if not isinstance(content, dict) or "images" not in content:
            raise PedlabError("it is not a file of COCO annotations")
        namesakes = defaultdict(list)
        for entry in content["images"]:
            parts = _parts(entry.get("im_name") or entry["file_name"])
            namesakes[parts[0]].append((parts, entry["id"]))
        owners: dict[int | str, Path] = {}
        for image in images:
            parts = _parts(str(image.absolute()))
            key = _id_of(image, parts, namesakes[parts[0]])
            if owners.setdefault(key, image) != image:
                raise PedlabError(f"{owners[key]} and {image} both look like its image {key}")
        if category is None:
            category = _person_category(content.get("categories", []))
        return {image: key for key, image in owners.items()}, category


def _parts(name: str) -> tuple[str, ...]:
    """The file's name, then its folders from the innermost."""
    return PureWindowsPath(unicodedata.normalize("NFC", name)).parts[::-1] or ("",)


def _id_of(
    image: Path, parts: Sequence[str], namesakes: Sequence[tuple[Sequence[str], int | str]]
) -> int | str:
    """Folders count only as far as they tell namesakes apart, since data sets get moved."""
    if not namesakes:
        raise PedlabError(f"it has no image named {image.name}, so {image} has no id")
    for depth in range(2, len(parts) + 1):
        closer = [each for each in namesakes if each[0][:depth] == parts[:depth]]
        whole = [each for each in namesakes if len(each[0]) < depth]
        namesakes = closer or whole or namesakes
        if not closer:
            break
    if len(namesakes) > 1:
        raise PedlabError(f"{image} could be its image {namesakes[0][1]} or {namesakes[1][1]}")
    return namesakes[0][1]


def _person_category(categories: Sequence[dict[str, Any]]) -> int:
    names = {str(each["id"]): str(each["name"]) for each in categories} or {"1": ""}
    people = sorted(names if len(names) == 1 else person_classes(names, None))
    if len(people) > 1:
        raise PedlabError(f"categories {' and '.join(people)} are people; choose one with --class")
    return int(people[0])
