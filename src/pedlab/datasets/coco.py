"""COCO JSON. Crowds are ignore regions."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pedlab.core.boxes import checked_boxes
from pedlab.core.errors import PedlabError
from pedlab.datasets.stills import Still, StillsReader, annotation_files, split_named
from pedlab.formats.text import read_json, reading


@dataclass(frozen=True, kw_only=True)
class Coco(StillsReader):
    """Takes one JSON file, or a folder of them."""

    name = "COCO"

    def read_stills(self, location: Path) -> tuple[list[Still], dict[str, str]]:
        files = annotation_files(location, {".json"})
        # COCO's captions and key points describe the same images again.
        instances = [path for path in files if path.name.startswith("instances")]
        stills: list[Still] = []
        names: dict[str, str] = {}
        for path in instances or files:
            with reading(path):
                content = read_json(path)
                if isinstance(content, dict) and {"images", "annotations"} <= content.keys():
                    stills += _stills(path, content, split_named([*files[path], path.stem]))
                    for category in content.get("categories", ()):
                        key, name = coco_key(category["id"]), str(category["name"])
                        if names.setdefault(key, name) != name:
                            raise PedlabError(f"category {key} is {names[key]!r} in another file")
        return stills, names


def coco_key(value: int | float | str) -> str:
    """One spelling for 7, 7.0 and "7"."""
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)


def _stills(path: Path, content: dict[str, Any], split: str) -> list[Still]:
    objects = defaultdict(list)
    for each in content["annotations"]:
        objects[coco_key(each["image_id"])].append(each)
    images = {coco_key(image["id"]): image for image in content["images"]}
    if len(images) < len(content["images"]):
        raise PedlabError("two images share an id")
    if strays := objects.keys() - images.keys():
        raise PedlabError(f"an annotation has the image_id {min(strays)}, which no image has")
    return [
        Still(
            source=path,
            image=image["file_name"],
            split=split,
            boxes=checked_boxes([each["bbox"] for each in objects[key]]),
            labels=[coco_key(each["category_id"]) for each in objects[key]],
            ignored=[_is_ignored(each) for each in objects[key]],
            size=(int(image["width"]), int(image["height"])) if image.get("width") else None,
            sequence=str(image.get("video_id", "")),
            coco_id=key,
        )
        for key, image in images.items()
    ]


def _is_ignored(annotation: dict[str, Any]) -> bool:
    return any(int(annotation.get(flag) or 0) for flag in ("iscrowd", "ignore"))
