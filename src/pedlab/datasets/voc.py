"""Pascal VOC's XML, in any folder."""

from dataclasses import dataclass
from math import isfinite
from pathlib import Path
from xml.etree.ElementTree import Element

from pedlab.core.boxes import box_round
from pedlab.core.errors import PedlabError
from pedlab.datasets.annotations import Annotations, Still, annotation_files
from pedlab.datasets.splits import SPLIT_WORDS
from pedlab.datasets.stills import StillsReader
from pedlab.formats.columns import CORNERS
from pedlab.formats.number_rows import number_or_nan
from pedlab.formats.text import read_lines, read_xml, reading


@dataclass(frozen=True, kw_only=True)
class Voc(StillsReader):
    """Difficult people are ignore regions. An image has the stem of its XML file."""

    name = "VOC"

    def read_annotations(self, location: Path) -> Annotations:
        """The lists in `ImageSets` or its `Main` give the split, or else the folders do."""
        found = Annotations([])
        listed: dict[tuple[Path, str], str] = {}
        for sets in location.rglob("ImageSets"):
            lists = [*sets.glob("*.txt"), *sets.glob("Main/*.txt")]
            for word, split in SPLIT_WORDS.items():  # so `val` overrules `trainval`
                for path in (path for path in lists if path.stem.lower() == word):
                    found.listings.append(path)
                    listed |= {(sets.parent, stem): split for stem in read_lines(path)}
        for path, split in annotation_files(location, {".xml"}).items():
            with reading(path):
                root = read_xml(path)
                if root.tag == "annotation":
                    split = listed.get((path.parent.parent, path.stem), split) if listed else split
                    found.stills.append(_voc_still(path, root, split))
        return found


def _voc_still(path: Path, root: Element, split: str) -> Still:
    objects = root.findall("object")
    size = [number_or_nan(root.findtext(f"size/{side}", "")) for side in ("width", "height")]
    # Renamed copies keep their old <filename>, so only its suffix is believed.
    suffix = Path(root.findtext("filename", "").strip()).suffix.lower()
    return Still(
        source=path,
        image=path.stem + (suffix if suffix in (".png", ".jpeg") else ".jpg"),
        split=split,
        boxes=[_box(each) for each in objects],
        labels=[each.findtext("name", "").strip() for each in objects],
        ignored=[
            each.findtext("difficult", "").strip().lower() in ("1", "true") for each in objects
        ],
        size=(int(size[0]), int(size[1])) if size[0] > 0 and size[1] > 0 else None,
    )


def _box(element: Element) -> list[float]:
    if element.find("bndbox") is None and (polygon := element.find("polygon")) is not None:
        sides = [each for each in polygon.iter() if each.tag[:1] in "xy"]
        return box_round([_number(each, ".") for each in sides])
    left, top, right, bottom = (_number(element, f"bndbox/{side}") for side in CORNERS)
    if right < left or bottom < top:
        raise PedlabError(
            f"the corners {left:g}, {top:g} and {right:g}, {bottom:g} give a negative size"
        )
    return [left, top, right - left, bottom - top]


def _number(element: Element, tag: str) -> float:
    text = element.findtext(tag, "")
    if not isfinite(number := number_or_nan(text)):
        raise PedlabError(f"an object's {tag} is {text!r}, not a number")
    return number
