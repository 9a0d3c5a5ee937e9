"""The two PASCAL formats, in any folder: VOC's XML, and the text of version 1.00."""

from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from pedlab.core.boxes import checked_boxes, from_corners
from pedlab.core.errors import PedlabError
from pedlab.datasets.pascal import read_annotation
from pedlab.datasets.stills import Still, StillsReader, annotation_files, split_named
from pedlab.formats.table import CORNERS, number_or_nan
from pedlab.formats.text import read_xml, reading


@dataclass(frozen=True, kw_only=True)
class Voc(StillsReader):
    """Difficult people are ignore regions. An image has the stem of its XML file."""

    name = "VOC"

    def read_stills(self, location: Path) -> tuple[list[Still], dict[str, str]]:
        stills, listed = [], _listed_splits(location)
        for path, folders in annotation_files(location, {".xml"}).items():
            with reading(path):
                root = read_xml(path)
                if root.tag == "annotation":
                    split = listed.get((path.parent.parent, path.stem)) or split_named(folders)
                    stills.append(_voc_still(path, root, split))
        return stills, {}

    def listings(self, location: Path) -> list[Path]:
        return list(location.rglob("ImageSets/Main/*.txt"))


@dataclass(frozen=True, kw_only=True)
class Pascal(StillsReader):
    name = "PASCAL"

    def read_stills(self, location: Path) -> tuple[list[Still], dict[str, str]]:
        files = annotation_files(location, {".txt"})
        stills = []
        for path, folders in files.items():
            # A damaged file among the annotations is an error; a read-me elsewhere is not.
            if path.parent.name.lower().startswith("annotation") or is_pascal_text(path):
                boxes, labels, size = read_annotation(path)
                image, split = f"{path.stem}.png", split_named(folders)
                stills.append(Still(path, image, split, boxes, labels, size=size))
        if self.person_class is not None:
            return stills, {}
        labels = [label for still in stills for label in still.labels]
        return stills, {label: "person" for label in labels if label.lower().startswith("person")}


def is_pascal_text(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(2048).lower()
    return b"pascal annotation" in start or b"objects with ground truth" in start


def _voc_still(path: Path, root: Element, split: str) -> Still:
    objects = root.findall("object")
    corners = [[_number(each, f"bndbox/{side}") for side in CORNERS] for each in objects]
    size = [number_or_nan(root.findtext(f"size/{side}", "")) for side in ("width", "height")]
    # Renamed copies keep their old <filename>, so only its suffix is believed.
    suffix = Path(root.findtext("filename", "").strip()).suffix.lower()
    return Still(
        source=path,
        image=path.stem + (suffix if suffix in (".png", ".jpeg") else ".jpg"),
        split=split,
        boxes=checked_boxes(from_corners(np.reshape(corners, (-1, 4)))),
        labels=[each.findtext("name", "").strip() for each in objects],
        ignored=[
            each.findtext("difficult", "").strip().lower() in ("1", "true") for each in objects
        ],
        size=(int(size[0]), int(size[1])) if size[0] > 0 and size[1] > 0 else None,
    )


def _number(element: Element, tag: str) -> float:
    text = element.findtext(tag, "")
    if not np.isfinite(number := number_or_nan(text)):
        raise PedlabError(f"an object's {tag} is {text!r}, not a number")
    return number


def _listed_splits(location: Path) -> dict[tuple[Path, str], str]:
    listed = {}
    for split in ("trainval", "train", "val", "test"):
        for path in location.rglob(f"ImageSets/Main/{split}.txt"):
            with reading(path):
                for stem in path.read_text(encoding="utf-8-sig").splitlines():
                    listed[path.parents[2], stem.strip()] = split_named([split])
    return listed
