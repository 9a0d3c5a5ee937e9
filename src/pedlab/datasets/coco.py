"""COCO JSON. Crowds are ignore regions."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain, groupby
from operator import attrgetter
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import msgspec

from pedlab.core.boxes import box_round
from pedlab.core.errors import PedlabError
from pedlab.datasets.annotations import Annotations, BoxFormat, Still, annotation_files
from pedlab.datasets.stills import StillsReader
from pedlab.formats.classes import class_key
from pedlab.formats.text import read_json, reading


class _Object(msgspec.Struct, gc=False):
    image_id: int | float | str
    bbox: tuple[float, ...] | None = None
    category_id: int | float | str = ""
    iscrowd: bool | float | None = None
    ignore: bool | float | None = None
    segmentation: Any = None
    score: float | None = None
    vis_ratio: float | None = None
    occlusion: Any = None


class _File(msgspec.Struct):
    images: list[dict[str, Any]] | None = None
    annotations: list[_Object] | None = None
    categories: list[dict[str, Any]] | None = None


@dataclass(frozen=True, kw_only=True)
class Coco(StillsReader):
    """Takes one JSON file, or a folder of them."""

    name = "COCO"

    box_format: BoxFormat | None = None
    """For files whose `bbox` is not COCO's `xywh`."""

    def read_annotations(self, location: Path) -> Annotations:
        """An object without a `bbox` has the box round its polygons."""
        return replace(read_coco(location, "vis_ratio"), box_format=self.box_format)


def read_coco(location: Path, visibility_key: str) -> Annotations:
    """A file or a folder of them. Where objects have `visibility_key`, that is their visibility."""
    files = annotation_files(location, {".json"}, by_stem=True)
    # COCO's captions and key points describe the same images again.
    instances = [path for path in files if path.name.startswith("instances")]
    found = Annotations([])
    found.dropped["other JSON files"] = len(files) - len(instances or files)
    for path in instances or files:
        with reading(path):
            content = _read_file(path)
            if content.images is None or content.annotations is None:
                continue
            objects = content.annotations
            if len(files) > 1 and objects and all(each.score is not None for each in objects):
                found.dropped["files of detections among the annotations"] += 1
                continue
            found.stills += _stills(path, content.images, objects, files[path], visibility_key)
            for key, name in _categories(content.categories or []).items():
                if found.names.setdefault(key, name) != name:
                    raise PedlabError(f"category {key} is {found.names[key]!r} in another file")
    used = set(chain.from_iterable(still.labels for still in found.stills))
    found.names = {key: name for key, name in found.names.items() if name or key in used}
    return found


def _read_file(path: Path) -> _File:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=_File, strict=False)
    content = read_json(path)  # three times slower, but it takes NaN and a byte-order mark
    is_coco = isinstance(content, dict) and isinstance(content.get("images"), list)
    try:
        return msgspec.convert(content if is_coco else {}, _File, strict=False)
    except msgspec.ValidationError as error:
        raise PedlabError(str(error)) from error


def _categories(categories: Sequence[dict[str, Any]]) -> dict[str, str]:
    """Roboflow lists the project as a category above the others. It gets no name, as it is none."""
    above = {each.get("supercategory") for each in categories}
    return {
        class_key(each["id"]): ""
        if each.get("supercategory") == "none" and each["name"] in above
        else str(each["name"])
        for each in categories
    }


def _stills(
    path: Path,
    images: Sequence[dict[str, Any]],
    objects: Sequence[_Object],
    split: str,
    visibility_key: str,
) -> list[Still]:
    stills = {class_key(image["id"]): _still(path, image, split) for image in images}
    if len(stills) < len(images):
        raise PedlabError("two images share an id")
    label, visibility = cache(class_key), attrgetter(visibility_key)
    for image_id, run in groupby(objects, attrgetter("image_id")):
        if (still := stills.get(class_key(image_id))) is None:
            raise PedlabError(f"an annotation has the image_id {image_id}, which no image has")
        for each in run:
            still.boxes.append(each.bbox or _box_of_polygons(each))
            still.labels.append(label(each.category_id))
            still.ignored.append(bool(each.iscrowd or each.ignore))
            if (share := visibility(each)) is not None:
                still.visibility.append(share)
    return list(stills.values())


def _still(path: Path, image: dict[str, Any], split: str) -> Still:
    name, key = image.get("im_name") or image["file_name"], class_key(image["id"])
    if "://" in name or "?d=" in name:  # Label Studio's links to its storage
        name = "/" + unquote(name.rpartition("?d=")[2].partition("?")[0])
    size = (int(image["width"]), int(image["height"])) if image.get("width") else None
    video = image.get("video_id")
    return Still(
        path,
        name,
        split,
        size=size,
        sequence="" if video in (None, -1) else f"{path.stem}:{video}",
        coco_id=int(key) if key.isdecimal() else key,
    )


def _box_of_polygons(annotation: _Object) -> list[float]:
    polygons = annotation.segmentation
    if not (isinstance(polygons, list) and polygons):
        raise PedlabError(
            f"an annotation of the image {annotation.image_id} has no bbox or polygon"
        )
    return box_round(list(chain.from_iterable(polygons)))
